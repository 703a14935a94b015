// What a sketch costs without the library: Serial, the millisecond timer and a pin.

void setup() {
  pinMode(LED_BUILTIN, OUTPUT);
  Serial.begin(9600);
}

void loop() { digitalWrite(LED_BUILTIN, Serial.read() > 0); }
