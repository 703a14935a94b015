#include "EinStein.h"

namespace {

constexpr uint8_t Side = 5;
constexpr int8_t LastCell = Side * Side - 1;
constexpr int8_t NotANumber = -2;
constexpr uint16_t AskAgainAfterMs = 3000;
constexpr uint16_t CheckLinkAfterMs = 20000;
constexpr uint16_t DisconnectedAfterMs = 30000;
constexpr uint8_t MaxField = 64;

// The wire's numbers are -1 and 0 to 24.
int8_t parseNumber(const char *token) {
  if (strcmp_P(token, PSTR("-1")) == 0) return EinStein::None;
  int16_t number = 0;
  for (; *token; token++) {
    if (*token < '0' || *token > '9') return NotANumber;
    number = number * 10 + (*token - '0');
    if (number > LastCell) return NotANumber;
  }
  return number;
}

char *appendNumber(char *end, uint8_t number) {
  if (number >= 100) *end++ = '0' + number / 100;
  if (number >= 10) *end++ = '0' + number / 10 % 10;
  *end++ = '0' + number % 10;
  *end++ = ',';
  return end;
}

char *appendField(char *end, const char *word, const char *value) {
  if (!value || !*value) return end;
  end += strlen(strcpy_P(end, word));
  for (uint8_t i = 0; i < MaxField && value[i]; i++) *end++ = value[i];
  *end++ = ',';
  return end;
}

// print(F(...)) would write byte by byte, and a network shield sends a packet for each write.
void sayWord(Stream &server, const char *word) {
  char text[sizeof "abort,"];
  server.write(strcpy_P(text, word));
}

}  // namespace

constexpr int8_t EinStein::None;
constexpr uint8_t EinStein::Pieces;
constexpr uint8_t EinStein::MaxSteps;

EinStein::EinStein(Stream &server) : server_(server) { memset(cells_, None, sizeof cells_); }

void EinStein::begin() {
  tokenLength_ = 0;
  reading_ = Word;
  knowledge_ = Unsure;
  checkingLink_ = false;
  heardAt_ = millis();
  askForState();
}

void EinStein::begin(const char *name, const char *key) {
  char text[sizeof "name,,key,," + 2 * MaxField];
  const char *end = appendField(appendField(text, PSTR("name,"), name), PSTR("key,"), key);
  if (end != text) server_.write(text, end - text);
  begin();
}

EinStein::Event EinStein::poll() {
  while (server_.available() > 0) {
    const int received = server_.read();
    heardAt_ = millis();
    if (received != ',' && received > ' ') {
      if (tokenLength_ < sizeof token_ - 1) token_[tokenLength_++] = received;
    } else if (tokenLength_ > 0) {
      const Event event = endToken();
      if (event != Nothing) return event;
    }
  }
  return watchLink();
}

// A link whose other end lost power stays open for ever, unless something is sent on it.
EinStein::Event EinStein::watchLink() {
  if (knowledge_ == GameOver) return Nothing;
  const uint32_t silence = millis() - heardAt_;
  const uint32_t sinceAsking = millis() - askedAt_;
  if (knowledge_ == Unsure) {
    // After a reset in the middle of a game, or when bytes were lost.
    if (sinceAsking >= AskAgainAfterMs) askForState();
  } else if (silence >= CheckLinkAfterMs && sinceAsking >= silence) {
    checkingLink_ = true;
    if (turn_ == Answered) turn_ = NotAsked;  // if it is still our turn, the move was lost
    askForState();
    heardAt_ = millis() - CheckLinkAfterMs;  // a sketch that was busy still waits for the answer
    return Nothing;
  }
  if (silence < DisconnectedAfterMs) return Nothing;
  heardAt_ = millis();
  checkingLink_ = false;
  knowledge_ = Unsure;
  return Disconnected;
}

int8_t EinStein::cellOf(uint8_t piece) const { return piece < Pieces ? cells_[piece] : None; }

int8_t EinStein::pieceAt(uint8_t cell) const {
  for (uint8_t piece = 0; piece < Pieces; piece++) {
    if (cells_[piece] == cell) return piece;
  }
  return None;
}

uint8_t EinStein::steps(uint8_t piece, uint8_t (&cells)[MaxSteps]) const {
  const int8_t from = cellOf(piece);
  if (from == None) return 0;
  const int8_t forward = isRed(piece) ? 1 : -1;
  const uint8_t edge = isRed(piece) ? Side - 1 : 0;
  const bool sideways = from % Side != edge;
  const bool lengthways = from / Side != edge;
  uint8_t count = 0;
  if (sideways && lengthways) cells[count++] = from + forward * (Side + 1);
  if (sideways) cells[count++] = from + forward;
  if (lengthways) cells[count++] = from + forward * Side;
  return count;
}

void EinStein::move(uint8_t piece, uint8_t cell) {
  turn_ = Answered;
  char text[sizeof "move,255,255,"];
  strcpy_P(text, PSTR("move,"));
  const char *end = appendNumber(appendNumber(text + strlen(text), piece), cell);
  server_.write(text, end - text);
}

void EinStein::giveUp() { sayWord(server_, PSTR("abort,")); }

void EinStein::askForState() {
  askedAt_ = millis();
  sayWord(server_, PSTR("start,"));
}

EinStein::Event EinStein::endToken() {
  token_[tokenLength_] = '\0';
  tokenLength_ = 0;
  const int8_t number = parseNumber(token_);
  return number == NotANumber ? hearWord() : hearNumber(number);
}

EinStein::Event EinStein::hearWord() {
  const bool cutShort = reading_ != Word;
  reading_ = Word;
  if (strcmp_P(token_, PSTR("wait")) == 0) return hearWait();
  if (strcmp_P(token_, PSTR("win")) == 0) return leaveGame(Won);
  if (strcmp_P(token_, PSTR("lose")) == 0) return leaveGame(Lost);
  if (strcmp_P(token_, PSTR("abort")) == 0) return leaveGame(Aborted);
  if (strcmp_P(token_, PSTR("update")) == 0) {
    reading_ = Cells;
    cellsRead_ = 0;
  } else if (strcmp_P(token_, PSTR("move")) == 0) {
    reading_ = Piece;
  }
  // Until an update is whole, the position is in doubt. So it is after a word that makes no sense.
  if (cutShort || reading_ != Piece) {
    knowledge_ = Unsure;
    askedAt_ = millis();
  }
  return Nothing;
}

EinStein::Event EinStein::hearNumber(int8_t number) {
  if (reading_ == Cells) {
    incoming_[cellsRead_++] = number;
    return cellsRead_ < Pieces ? Nothing : hearUpdate();
  }
  const bool isPrompt = reading_ == Piece && knowledge_ == Position && cellOf(number) != None;
  reading_ = Word;
  if (!isPrompt) {
    knowledge_ = Unsure;
    return Nothing;
  }
  if (isRepeat_ && turn_ != NotAsked) return Nothing;
  turn_ = Asked;
  piece_ = number;
  return YourTurn;
}

// The answer to a check of the link is no news, so it raises no event.
EinStein::Event EinStein::hearWait() {
  const bool isRepeat = checkingLink_ && knowledge_ == InQueue;
  checkingLink_ = false;
  knowledge_ = InQueue;
  return isRepeat ? Nothing : Waiting;
}

EinStein::Event EinStein::hearUpdate() {
  isRepeat_ = checkingLink_ && memcmp(cells_, incoming_, sizeof cells_) == 0;
  memcpy(cells_, incoming_, sizeof cells_);
  reading_ = Word;
  knowledge_ = Position;
  if (isRepeat_) {
    checkingLink_ = false;
    return Nothing;
  }
  turn_ = NotAsked;
  return Updated;
}

EinStein::Event EinStein::leaveGame(Event event) {
  checkingLink_ = false;
  knowledge_ = GameOver;
  return event;
}
