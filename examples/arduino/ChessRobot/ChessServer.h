// The chess API from an ESP32. It needs only what comes with the ESP32 core.

#ifndef CHESS_SERVER_H
#define CHESS_SERVER_H

#include <ESPmDNS.h>
#include <HTTPClient.h>
#include <WiFi.h>
#include <cJSON.h>

#include <memory>

using Json = std::unique_ptr<cJSON, decltype(&cJSON_Delete)>;

inline Json newObject() { return Json(cJSON_CreateObject(), cJSON_Delete); }

// A field that is missing or null reads as "", or 0.
inline const char *textOf(const cJSON *object, const char *key) {
  const cJSON *field = cJSON_GetObjectItem(object, key);
  return cJSON_IsString(field) ? field->valuestring : "";
}

inline int numberOf(const cJSON *object, const char *key) {
  const cJSON *field = cJSON_GetObjectItem(object, key);
  return cJSON_IsNumber(field) ? field->valueint : 0;
}

class ChessServer {
 public:
  static constexpr int LongestWaitSeconds = 25;

  // `host` is an mDNS name without ".local", or an address.
  ChessServer(const char *host, uint16_t port) : host_(host), port_(port) {}

  // Sends the request until it is answered. The server acts on it only once, so a reply that
  // Wi-Fi lost costs nothing. A refusal is a reply too, with the field "error".
  Json post(const char *path, const Json &request) {
    char *printed = cJSON_PrintUnformatted(request.get());
    const String body = printed;
    cJSON_free(printed);
    for (uint32_t pause = 100;; pause = pause < 2500 ? 2 * pause : 5000) {
      if (Json reply = exchange(path, body)) return reply;
      Serial.println("no reply from the server; asking again");
      address_ = IPAddress();  // it may have come back with another
      delay(pause);
    }
  }

  int lastStatus() const { return status_; }

 private:
  bool isFound() {
    if (static_cast<uint32_t>(address_) == 0 && !address_.fromString(host_)) {
      address_ = MDNS.queryHost(host_);
    }
    return static_cast<uint32_t>(address_) != 0;
  }

  Json exchange(const char *path, const String &body) {
    Json reply(nullptr, cJSON_Delete);
    WiFiClient client;
    HTTPClient http;
    if (!isFound() || !http.begin(client, address_.toString(), port_, path)) return reply;
    http.setTimeout(1000 * (LongestWaitSeconds + 10));
    http.addHeader("Content-Type", "application/json");
    status_ = http.POST(body);  // negative if no reply came
    if (status_ > 0 && status_ < 500) reply.reset(cJSON_Parse(http.getString().c_str()));
    http.end();
    return reply;
  }

  const char *host_;
  uint16_t port_;
  IPAddress address_;
  int status_ = 0;
};

#endif
