// What an entrant is told on a game's page, in Turkish.

export const TURKISH = {
  "Play in a tournament": "Turnuvada oyna",
  "Looking for your game…": "Oyunun aranıyor…",
  "In a tournament": "Turnuvada",
  "Your key, if you were given one": "Sana verildiyse anahtarın",
  "Go to my game": "Oyunuma git",
  Standings: "Puan durumu",
  "My page": "Sayfam",
  "{name} has no game left to play in a tournament of {game}.":
    "{name} için {game} turnuvasında oynanacak oyun kalmadı.",
  "Next you play {opponents}.": "Sıradaki oyunun: {opponents} ile.",
  "The next round begins when this one has ended.": "Sonraki tur, bu tur bitince başlar.",
  "You sit this round out.": "Bu turda oynamıyorsun.",
  "No registered player has that key.": "Bu anahtarla kayıtlı bir oyuncu yok.",
  "The tournament is paused.": "Turnuvaya ara verildi.",
};
