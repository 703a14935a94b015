// A chess robot on an ESP32. It finds the server by mDNS, stands by, and plays game after game.
//
// The serial monitor (115200 baud, with a line ending) stands in for the board: type the person's
// moves there. For a real robot, rewrite readPersonsMove() and carryOut().

#include "ChessServer.h"

const char Network[] = "your network";
const char Password[] = "your password";
const char Host[] = "boardsvc";  // the server's mDNS name without ".local", or its address
constexpr uint16_t Port = 8080;
const char SerialNumber[] = "esp32";  // a UI starts games on this `sn`
const char RobotKey[] = "";           // if the server has --chess-robot-keys
const char Name[] = "";               // shown in the console
const char PlayerKey[] = "";          // a tournament's operator gives you one

ChessServer server(Host, Port);

// UCI or SAN, such as e2e4 or Nf3.
String readPersonsMove() {
  Serial.println("your move");
  String move;
  while (true) {
    const int typed = Serial.read();
    if (typed < 0) {
      delay(10);
    } else if (typed != '\r' && typed != '\n') {
      move += static_cast<char>(typed);
    } else if (move.length() > 0) {
      return move;
    }
  }
}

// Each step moves, removes or places one piece, in an order that never needs an occupied square.
void carryOut(const cJSON *reply) {
  const cJSON *steps = cJSON_GetObjectItem(reply, "steps");
  const cJSON *step;
  cJSON_ArrayForEach(step, steps) {
    const char *op = textOf(step, "op");
    if (strcmp(op, "move") == 0) {
      Serial.printf("arm: move %s to %s\n", textOf(step, "from"), textOf(step, "to"));
    } else if (strcmp(op, "remove") == 0) {
      Serial.printf("arm: remove %s\n", textOf(step, "square"));
    } else {
      Serial.printf("arm: place %s on %s\n", textOf(step, "piece"), textOf(step, "square"));
    }
  }
}

// The server holds each request until a game is started, or the wait is over.
Json standBy() {
  Serial.printf("robot %s is standing by\n", SerialNumber);
  const Json request = newObject();
  cJSON_AddStringToObject(request.get(), "sn", SerialNumber);
  cJSON_AddNumberToObject(request.get(), "wait", ChessServer::LongestWaitSeconds);
  cJSON_AddTrueToObject(request.get(), "detail");
  if (*RobotKey) cJSON_AddStringToObject(request.get(), "key", RobotKey);
  if (*Name) cJSON_AddStringToObject(request.get(), "name", Name);
  if (*PlayerKey) cJSON_AddStringToObject(request.get(), "player_key", PlayerKey);
  while (true) {
    Json reply = server.post("/api/robots/", request);
    if (*textOf(reply.get(), "token")) return reply;
    if (*textOf(reply.get(), "error")) {
      Serial.println(textOf(reply.get(), "error"));
      delay(10000);
    }
  }
}

void play(const cJSON *game) {
  Serial.printf("game %d: you are %s\n", numberOf(game, "id"), textOf(game, "player"));
  carryOut(game);
  int ply = numberOf(game, "ply");
  while (true) {
    const Json request = newObject();
    cJSON_AddNumberToObject(request.get(), "id", numberOf(game, "id"));
    cJSON_AddStringToObject(request.get(), "token", textOf(game, "token"));
    cJSON_AddStringToObject(request.get(), "move", readPersonsMove().c_str());
    cJSON_AddNumberToObject(request.get(), "ply", ply);  // so that a repeat is known for one
    cJSON_AddTrueToObject(request.get(), "detail");
    const Json answer = server.post("/api/games/play", request);
    const cJSON *reply = answer.get();
    const char *result = textOf(reply, "result");
    const int status = server.lastStatus();
    const char *error = textOf(reply, "error");
    if (!*result) Serial.printf("refused: %s\n", *error ? error : textOf(reply, "reason"));
    if (status == 403 || status == 404 || status == 410) return;  // it no longer has this game
    carryOut(reply);
    if (*result && strcmp(result, "AI_MOVE") != 0) {
      Serial.printf("game over: %s (%s)\n", result, textOf(reply, "reason"));
      return;
    }
    if (*textOf(reply, "fen")) ply = numberOf(reply, "ply");
  }
}

void setup() {
  Serial.begin(115200);
  WiFi.begin(Network, Password);  // it joins again by itself if the network goes away
  WiFi.setSleep(false);           // a sleeping radio misses mDNS answers
  Serial.println("joining the network");
  while (WiFi.status() != WL_CONNECTED) delay(250);
  MDNS.begin("chess-robot");
}

void loop() { play(standBy().get()); }
