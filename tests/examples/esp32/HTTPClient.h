#pragma once

#include <WiFi.h>

class HTTPClient {
 public:
  bool begin(WiFiClient &client, String host, uint16_t port, String uri) {
    client_ = &client;
    port_ = port;
    head_ = "POST " + uri + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n";
    return address_.fromString(host.c_str());
  }
  void setTimeout(uint16_t milliseconds) { timeout_ = milliseconds; }
  void addHeader(const String &name, const String &value) { head_ += name + ": " + value + "\r\n"; }

  int POST(String body) {
    if (!client_->connect(address_, port_)) return -1;
    addHeader("Content-Length", std::to_string(body.size()));
    const String request = head_ + "\r\n" + body;
    client_->write(request.data(), request.size());
    for (const uint32_t began = millis(); client_->connected(); delay(1)) {
      if (millis() - began > timeout_) return -11;
      while (client_->available()) reply_ += client_->read();
    }
    return reply_.find("\r\n\r\n") == String::npos ? -5 : std::stoi(reply_.substr(9, 3));
  }

  String getString() { return reply_.substr(reply_.find("\r\n\r\n") + 4); }
  void end() { client_->stop(); }

 private:
  WiFiClient *client_ = nullptr;
  IPAddress address_;
  uint16_t port_ = 0;
  uint16_t timeout_ = 5000;
  String head_, reply_;
};
