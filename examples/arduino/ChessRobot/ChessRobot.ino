// A chess board with 64 switches on an ESP32. It finds the server by mDNS, stands by, and plays
// game after game. After a loss of power it goes on with its game.
//
// The serial monitor (115200 baud, with a line ending) stands in for the lights and the arm:
// rewrite light() and carryOut(). Type a move there if a switch is dead or none is wired yet, or
// one of: resign, draw, takeback, pause, resume.

#include "ChessServer.h"
#include "Switches.h"

const char Network[] = "your network";
const char Password[] = "your password";
const char Host[] = "boardsvc";  // the server's mDNS name without ".local", or its address
constexpr uint16_t Port = 8080;
const char SerialNumber[] = "esp32";  // a UI starts games on this `sn`
const char RobotKey[] = "";           // if the server has --chess-robot-keys
const char Name[] = "";               // shown in the console
const char PlayerKey[] = "";          // a tournament's operator gives you one
const char DeadSquares[] = "";        // such as "a1,h3"

const uint8_t RowPins[] = {13, 14, 25, 26, 27, 32, 33, 15};
const uint8_t ColumnPins[] = {4, 5, 16, 17, 18, 19, 21, 22};

constexpr uint32_t PollMilliseconds = 400;

ChessServer server(Host, Port);
Switches switches(RowPins, ColumnPins);

struct Game {
  int id = 0;
  std::string token, player;
  Reading reading{};
  int ply = 0;
  int eventsSeen = 0;
  int promptedAt = -1;
  bool hasTurn = true;
  bool isOver = false;
} game;

// `differs` has the squares that are not as in the game, and `state` says why.
void light(const cJSON *reply) {
  static std::string shown;
  std::string lights = textOf(reply, "state");
  const cJSON *differs = cJSON_GetObjectItem(reply, "differs");
  const cJSON *square;
  cJSON_ArrayForEach(square, differs) lights += std::string(" ") + square->valuestring;
  if (lights != shown) Serial.printf("lights: %s\n", lights.c_str());
  shown = lights;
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
      Serial.printf("arm: remove %s from %s\n", textOf(step, "piece"), textOf(step, "square"));
    } else {
      Serial.printf("arm: place %s on %s\n", textOf(step, "piece"), textOf(step, "square"));
    }
  }
}

// A whole line from the serial monitor, or nothing yet.
std::string readLine() {
  static std::string typed;
  for (int letter; (letter = Serial.read()) >= 0;) {
    if (letter != '\r' && letter != '\n') {
      if (typed.size() < 40) typed += static_cast<char>(letter);
    } else if (!typed.empty()) {
      std::string line;
      line.swap(typed);
      return line;
    }
  }
  return "";
}

Json withTicket() {
  Json request = newObject();
  cJSON_AddNumberToObject(request.get(), "id", game.id);
  cJSON_AddStringToObject(request.get(), "token", game.token.c_str());
  return request;
}

Json ask(const std::string &route, const Json &request) {
  Json reply = server.post(("/api/games/" + route).c_str(), request);
  const int status = server.lastStatus();
  if (status == 403 || status == 404 || status == 410) {  // the server no longer has this game
    Serial.printf("refused: %s\n", textOf(reply.get(), "error"));
    game.isOver = true;
  }
  return reply;
}

void finish(const cJSON *reply) {
  if (!game.isOver) {
    Serial.printf("game over: %s (%s)\n", textOf(reply, "result"), textOf(reply, "reason"));
  }
  game.isOver = true;
}

void follow(const cJSON *event) {
  const char *type = textOf(event, "type");
  const bool isOwn = game.player == textOf(event, "player");
  if (strcmp(type, "end") == 0) {
    finish(event);
  } else if (strcmp(type, "offer") == 0 && !isOwn) {
    Serial.printf("the opponent offers: %s (type that to accept)\n", textOf(event, "offer"));
  } else if (strcmp(type, "move") != 0 || !isOwn ||
             Switches::isOccupied(game.reading, textOf(event, "move"))) {
    carryOut(event);  // The person's own move too, if it was made on a phone.
  }
}

// The arm moves only for events, so it follows a phone as it does the opponent.
void readEvents(bool arePast = false) {
  for (bool more = true; more && !game.isOver;) {
    const Json request = withTicket();
    cJSON_AddNumberToObject(request.get(), "after", game.eventsSeen);
    cJSON_AddNumberToObject(request.get(), "limit", 8);
    const Json reply = ask("events", request);
    const cJSON *events = cJSON_GetObjectItem(reply.get(), "events");
    const cJSON *event;
    cJSON_ArrayForEach(event, events) {
      if (!arePast || strcmp(textOf(event, "type"), "end") == 0) follow(event);
      game.eventsSeen = numberOf(event, "n");
      game.ply = numberOf(event, "ply");
      game.hasTurn = strstr(textOf(event, "fen"), game.player == "WHITE" ? " w " : " b ");
    }
    more = cJSON_GetArraySize(events) == 8;
  }
}

// The server plays a move once the readings show that the pieces have rested. It goes by their
// `millis`, so a slow network cannot make a passing piece seem to rest.
void sendReading() {
  const Json request = withTicket();
  cJSON_AddStringToObject(request.get(), "occupancy", game.reading.squares.c_str());
  cJSON_AddNumberToObject(request.get(), "millis", game.reading.at);
  cJSON_AddStringToObject(request.get(), "ignore", DeadSquares);
  const Json reply = ask("sense", request);
  if (*textOf(reply.get(), "state")) light(reply.get());
}

void sendLine(const std::string &line) {
  const Json request = withTicket();
  cJSON_AddNumberToObject(request.get(), "ply", game.ply);  // so that a repeat is known for one
  cJSON_AddTrueToObject(request.get(), "detail");
  std::string route = "play";
  for (const char *command : {"resign", "draw", "takeback", "pause", "resume"}) {
    if (line == command) route = std::to_string(game.id) + "/" + command;
  }
  cJSON_AddStringToObject(request.get(), "move", line.c_str());
  cJSON_AddNumberToObject(request.get(), "wait", 0.1);  // another person's move is an event
  const Json answer = ask(route, request);
  const cJSON *reply = answer.get();
  const std::string result = textOf(reply, "result"), error = textOf(reply, "error");
  if (result.empty() && (!error.empty() || cJSON_GetObjectItem(reply, "illegal"))) {
    Serial.printf("refused: %s\n", error.empty() ? textOf(reply, "reason") : error.c_str());
    game.promptedAt = -1;
  }
  readEvents();
  if (result == "CHECKMATE" || result == "STALEMATE" || result == "RESIGN") finish(reply);
}

// The server holds each request until there is a game, or the wait is over.
Json standBy() {
  Serial.printf("robot %s is standing by\n", SerialNumber);
  const Json request = newObject();
  cJSON_AddStringToObject(request.get(), "sn", SerialNumber);
  cJSON_AddNumberToObject(request.get(), "wait", ChessServer::LongestWaitSeconds);
  cJSON_AddTrueToObject(request.get(), "resume");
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

void begin(const cJSON *staged) {
  game = Game();
  game.id = numberOf(staged, "id");
  game.token = textOf(staged, "token");
  game.player = textOf(staged, "player");
  game.reading = switches.restart();
  Serial.printf("game %d: you are %s\n", game.id, game.player.c_str());
  readEvents(true);
  // After a loss of power, the arm may have made the opponent's last move already.
  const char *move = textOf(staged, "move");
  const bool isMade = *move && !Switches::isOccupied(game.reading, move) &&
                      Switches::isOccupied(game.reading, move + 2);
  if (!isMade) carryOut(staged);
  sendReading();
}

void setup() {
  Serial.begin(115200);
  switches.begin();
  WiFi.begin(Network, Password);  // it joins again by itself if the network goes away
  WiFi.setSleep(false);           // a sleeping radio misses mDNS answers
  Serial.println("joining the network");
  while (WiFi.status() != WL_CONNECTED) delay(250);
  MDNS.begin("chess-robot");
}

void loop() {
  begin(standBy().get());
  for (uint32_t polled = millis(); !game.isOver; delay(5)) {
    if (game.hasTurn && game.promptedAt != game.ply) Serial.println("your move");
    game.promptedAt = game.ply;
    const std::string line = readLine();
    if (!line.empty()) {
      sendLine(line);
    } else if (switches.hasChanged()) {
      game.reading = switches.take();
      sendReading();
    } else if (millis() - polled >= PollMilliseconds) {
      game.reading = switches.take();
      sendReading();
      readEvents();
      polled = millis();
    }
  }
}
