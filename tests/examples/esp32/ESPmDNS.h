#pragma once

#include <WiFi.h>

inline struct {
  bool begin(const char *) { return true; }

  // One question for an A record. The address follows the answer's data length, which is 4.
  IPAddress queryHost(const char *host, uint32_t timeout = 2000) {
    const String question = String("\0\7\0\0\0\1\0\0\0\0\0\0", 12) + char(strlen(host)) + host +
                            String("\5local\0\0\1\0\1", 11);
    const sockaddr_in group = {AF_INET, htons(5353), {inet_addr("224.0.0.251")}, {}};
    const int client = socket(AF_INET, SOCK_DGRAM, 0);
    sendto(client, question.data(), question.size(), 0, reinterpret_cast<const sockaddr *>(&group),
           sizeof group);
    String answer(1500, '\0');
    answer.resize(hasInput(client, timeout) ? recv(client, answer.data(), answer.size(), 0) : 0);
    close(client);
    IPAddress found;
    const size_t length = answer.find(String("\0\4", 2), question.size());
    if (length != String::npos) memcpy(&found.raw, &answer[length + 2], 4);
    return found;
  }
} MDNS;
