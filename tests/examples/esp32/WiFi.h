#pragma once

#include <Arduino.h>
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

enum { WL_CONNECTED };

inline struct {
  void begin(const char *, const char *) {}
  void setSleep(bool) {}
  int status() { return WL_CONNECTED; }
} WiFi;

struct IPAddress {
  in_addr raw = {};
  bool fromString(const char *text) { return inet_pton(AF_INET, text, &raw) == 1; }
  String toString() const { return inet_ntoa(raw); }
  operator uint32_t() const { return raw.s_addr; }
};

class WiFiClient : public Stream {
 public:
  ~WiFiClient() { stop(); }
  int connect(IPAddress address, uint16_t port) {
    socket_ = socket(AF_INET, SOCK_STREAM, 0);
    const sockaddr_in peer = {AF_INET, htons(port), address.raw, {}};
    if (::connect(socket_, reinterpret_cast<const sockaddr *>(&peer), sizeof peer)) stop();
    return socket_ >= 0;
  }
  void stop() {
    if (socket_ >= 0) close(socket_);
    socket_ = -1;
  }
  void setNoDelay(bool on) {
    const int value = on;
    setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &value, sizeof value);
  }
  bool connected() { return socket_ >= 0 && (!hasInput(socket_) || available()); }
  int available() override {
    int count = 0;
    ioctl(socket_, FIONREAD, &count);
    return count;
  }
  int read() override {
    unsigned char byte;
    return recv(socket_, &byte, 1, MSG_DONTWAIT) == 1 ? byte : -1;
  }
  size_t write(const char *data, size_t size) override {
    return send(socket_, data, size, MSG_NOSIGNAL);
  }

 private:
  int socket_ = -1;
};
