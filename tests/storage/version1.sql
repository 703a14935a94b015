-- A journal of format 1, as a crash left it. Every later format must read it: never edit it.
PRAGMA application_id = 1651734115;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE events (
    match_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    version INTEGER NOT NULL,
    body NOT NULL,
    UNIQUE (match_id, number)
);
INSERT INTO "events" VALUES(1,0,1800000000.0,1,'{"type":"staged","sn":"R1","token":"Tf1Cq9Oi37AHVSCA_AdyAQ","elo":1200,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(1,1,1800000000.0,1,'{"type":"moved","uci":"e2e4","san":"e4","fen":"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(1,2,1800000000.0,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(1,3,1800000000.0,1,'{"type":"moved","uci":"d1e2","san":"Qe2","fen":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPPQPPP/RNB1KBNR b KQkq - 1 2"}');
INSERT INTO "events" VALUES(1,4,1800000000.0,1,'{"type":"moved","uci":"b8c6","san":"Nc6","fen":"r1bqkbnr/pppp1ppp/2n5/4p3/4P3/8/PPPPQPPP/RNB1KBNR w KQkq - 2 3"}');
INSERT INTO "events" VALUES(1,5,1800000000.0,1,'{"type":"taken-back","ply":2,"fen":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(1,6,1800000000.0,1,'{"type":"ended","ending":"resignation","winner":"black"}');
INSERT INTO "events" VALUES(2,0,1800000000.0,1,'{"type":"staged","sn":"R2","token":"UcSRuyqbPq_0UZZPxTvi_g","elo":1200,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(2,1,1800000000.0,1,'{"type":"moved","uci":"e2e4","san":"e4","fen":"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(2,2,1800000000.0,1,'{"type":"moved","uci":"g8f6","san":"Nf6","fen":"rnbqkb1r/pppppppp/5n2/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2"}');
INSERT INTO "events" VALUES(3,0,1800000000.0,1,'{"type":"staged","sn":"R3","token":"nDWhj0FvAY3rCJMADsXPJA","elo":1200,"person":"black","nonce":null}');
INSERT INTO "events" VALUES(3,1,1800000000.0,1,'{"type":"moved","uci":"g1f3","san":"Nf3","fen":"rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1"}');
INSERT INTO "events" VALUES(4,0,1800000000.0,1,'{"type":"opened","number":935272355,"public":false}');
INSERT INTO "events" VALUES(4,1,1800000000.0,1,'{"type":"bot-seated","seat":2}');
INSERT INTO "events" VALUES(4,2,1800000000.0,1,'{"type":"bot-seated","seat":3}');
INSERT INTO "events" VALUES(4,3,1800000000.0,1,'{"type":"bot-seated","seat":4}');
INSERT INTO "events" VALUES(4,4,1800000000.0,1,'{"type":"seated","seat":1,"token":"_TY6rWiIZGvhWeibst81AA","address":"127.0.0.1"}');
INSERT INTO "events" VALUES(4,5,1800000000.0,1,'{"type":"dealt","indicator":"blue7","hands":[["black12","red8","black11","yellow3","yellow12","blue5","black13","red10","yellow10","blue10","blue9","blue6","red5","blue1"],["red11","black9","red1","black3","black6","red7","yellow2","blue6","red2","black1","yellow8","red9","black2","joker"],["yellow7","red4","red2","yellow5","red11","blue1","black2","black7","yellow1","yellow1","black12","red6","blue8","black5"],["joker","yellow2","blue7","black4","black1","blue13","blue5","blue10","black7","black8","red9","blue12","red13","black13"]],"stock":["black5","yellow6","black6","yellow4","yellow9","black4","blue3","red6","blue12","blue8","red12","black8","blue4","black9","red4","yellow11","yellow11","yellow13","blue2","blue13","black10","yellow12","blue2","red7","red3","yellow10","black3","yellow9","red13","black11","red5","red8","red1","yellow8","yellow6","red10","yellow13","red3","blue11","blue4","blue11","yellow5","blue9","black10","blue3","yellow7","red12","yellow3","yellow4"]}');
INSERT INTO "events" VALUES(4,6,1800000001.0,1,'{"type":"timed-out","seat":1}');
INSERT INTO "events" VALUES(4,7,1800000001.0,1,'{"type":"drew","seat":1,"tile":"black5"}');
INSERT INTO "events" VALUES(4,8,1800000001.0,1,'{"type":"threw","seat":1,"tile":"blue1","rack":["black12","red8","black11","yellow3","yellow12","blue5","black13","red10","yellow10","blue10","blue9","blue6","red5","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,9,1800000001.01,1,'{"type":"took","seat":2,"tile":"blue1"}');
INSERT INTO "events" VALUES(4,10,1800000001.01,1,'{"type":"threw","seat":2,"tile":"black3","rack":["red11","black9","red1","blue1","black6","red7","yellow2","blue6","red2","black1","yellow8","red9","black2","joker",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,11,1800000001.02,1,'{"type":"drew","seat":3,"tile":"yellow6"}');
INSERT INTO "events" VALUES(4,12,1800000001.02,1,'{"type":"threw","seat":3,"tile":"red11","rack":["yellow7","red4","red2","yellow5","yellow6","blue1","black2","black7","yellow1","yellow1","black12","red6","blue8","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,13,1800000001.03,1,'{"type":"drew","seat":4,"tile":"black6"}');
INSERT INTO "events" VALUES(4,14,1800000001.03,1,'{"type":"threw","seat":4,"tile":"yellow2","rack":["joker","black6","blue7","black4","black1","blue13","blue5","blue10","black7","black8","red9","blue12","red13","black13",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,15,1800000002.03,1,'{"type":"timed-out","seat":1}');
INSERT INTO "events" VALUES(4,16,1800000002.03,1,'{"type":"drew","seat":1,"tile":"yellow4"}');
INSERT INTO "events" VALUES(4,17,1800000002.03,1,'{"type":"threw","seat":1,"tile":"blue6","rack":["black12","red8","black11","yellow3","yellow12","blue5","black13","red10","yellow10","blue10","blue9","yellow4","red5","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,18,1800000002.04,1,'{"type":"drew","seat":2,"tile":"yellow9"}');
INSERT INTO "events" VALUES(4,19,1800000002.04,1,'{"type":"threw","seat":2,"tile":"red7","rack":["red11","black9","red1","blue1","black6","yellow9","yellow2","blue6","red2","black1","yellow8","red9","black2","joker",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,20,1800000002.05,1,'{"type":"took","seat":3,"tile":"red7"}');
INSERT INTO "events" VALUES(4,21,1800000002.05,1,'{"type":"threw","seat":3,"tile":"yellow1","rack":["yellow7","red4","red2","yellow5","yellow6","blue1","black2","black7","red7","yellow1","black12","red6","blue8","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,22,1800000002.06,1,'{"type":"drew","seat":4,"tile":"black4"}');
INSERT INTO "events" VALUES(4,23,1800000002.06,1,'{"type":"threw","seat":4,"tile":"black4","rack":["joker","black6","blue7","black4","black1","blue13","blue5","blue10","black7","black8","red9","blue12","red13","black13",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,24,1800000003.06,1,'{"type":"timed-out","seat":1}');
INSERT INTO "events" VALUES(4,25,1800000003.06,1,'{"type":"drew","seat":1,"tile":"blue3"}');
INSERT INTO "events" VALUES(4,26,1800000003.06,1,'{"type":"threw","seat":1,"tile":"red8","rack":["black12","blue3","black11","yellow3","yellow12","blue5","black13","red10","yellow10","blue10","blue9","yellow4","red5","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,27,1800000003.07,1,'{"type":"took","seat":2,"tile":"red8"}');
INSERT INTO "events" VALUES(4,28,1800000003.07,1,'{"type":"threw","seat":2,"tile":"red11","rack":["red8","black9","red1","blue1","black6","yellow9","yellow2","blue6","red2","black1","yellow8","red9","black2","joker",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,29,1800000003.08,1,'{"type":"drew","seat":3,"tile":"red6"}');
INSERT INTO "events" VALUES(4,30,1800000003.08,1,'{"type":"threw","seat":3,"tile":"red6","rack":["yellow7","red4","red2","yellow5","yellow6","blue1","black2","black7","red7","yellow1","black12","red6","blue8","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,31,1800000003.09,1,'{"type":"drew","seat":4,"tile":"blue12"}');
INSERT INTO "events" VALUES(4,32,1800000003.09,1,'{"type":"threw","seat":4,"tile":"blue12","rack":["joker","black6","blue7","black4","black1","blue13","blue5","blue10","black7","black8","red9","blue12","red13","black13",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,33,1800000004.09,1,'{"type":"timed-out","seat":1}');
INSERT INTO "events" VALUES(4,34,1800000004.09,1,'{"type":"drew","seat":1,"tile":"blue8"}');
INSERT INTO "events" VALUES(4,35,1800000004.09,1,'{"type":"threw","seat":1,"tile":"yellow12","rack":["black12","blue3","black11","yellow3","blue8","blue5","black13","red10","yellow10","blue10","blue9","yellow4","red5","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,36,1800000004.1,1,'{"type":"drew","seat":2,"tile":"red12"}');
INSERT INTO "events" VALUES(4,37,1800000004.1,1,'{"type":"threw","seat":2,"tile":"red12","rack":["red8","black9","red1","blue1","black6","yellow9","yellow2","blue6","red2","black1","yellow8","red9","black2","joker",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,38,1800000004.11,1,'{"type":"drew","seat":3,"tile":"black8"}');
INSERT INTO "events" VALUES(4,39,1800000004.11,1,'{"type":"threw","seat":3,"tile":"black12","rack":["yellow7","red4","red2","yellow5","yellow6","blue1","black2","black7","red7","yellow1","black8","red6","blue8","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,40,1800000004.12,1,'{"type":"took","seat":4,"tile":"black12"}');
INSERT INTO "events" VALUES(4,41,1800000004.12,1,'{"type":"threw","seat":4,"tile":"red9","rack":["joker","black6","blue7","black4","black1","blue13","blue5","blue10","black7","black8","black12","blue12","red13","black13",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,42,1800000005.12,1,'{"type":"timed-out","seat":1}');
INSERT INTO "events" VALUES(4,43,1800000005.12,1,'{"type":"drew","seat":1,"tile":"blue4"}');
INSERT INTO "events" VALUES(4,44,1800000005.12,1,'{"type":"threw","seat":1,"tile":"blue9","rack":["black12","blue3","black11","yellow3","blue8","blue5","black13","red10","yellow10","blue10","blue4","yellow4","red5","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,45,1.80000000512999987602e+09,1,'{"type":"took","seat":2,"tile":"blue9"}');
INSERT INTO "events" VALUES(4,46,1.80000000512999987602e+09,1,'{"type":"threw","seat":2,"tile":"black6","rack":["red8","black9","red1","blue1","blue9","yellow9","yellow2","blue6","red2","black1","yellow8","red9","black2","joker",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,47,1.80000000513999986644e+09,1,'{"type":"took","seat":3,"tile":"black6"}');
INSERT INTO "events" VALUES(4,48,1.80000000513999986644e+09,1,'{"type":"threw","seat":3,"tile":"black2","rack":["yellow7","red4","red2","yellow5","yellow6","blue1","black6","black7","red7","yellow1","black8","red6","blue8","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,49,1.80000000514999985695e+09,1,'{"type":"drew","seat":4,"tile":"black9"}');
INSERT INTO "events" VALUES(4,50,1.80000000514999985695e+09,1,'{"type":"threw","seat":4,"tile":"black4","rack":["joker","black6","blue7","black9","black1","blue13","blue5","blue10","black7","black8","black12","blue12","red13","black13",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,51,1.80000000614999985694e+09,1,'{"type":"timed-out","seat":1}');
INSERT INTO "events" VALUES(4,52,1.80000000614999985694e+09,1,'{"type":"took","seat":1,"tile":"black4"}');
INSERT INTO "events" VALUES(4,53,1.80000000614999985694e+09,1,'{"type":"threw","seat":1,"tile":"yellow3","rack":["black12","blue3","black11","black4","blue8","blue5","black13","red10","yellow10","blue10","blue4","yellow4","red5","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,54,1.80000000615999984736e+09,1,'{"type":"drew","seat":2,"tile":"red4"}');
INSERT INTO "events" VALUES(4,55,1.80000000615999984736e+09,1,'{"type":"threw","seat":2,"tile":"blue6","rack":["red8","black9","red1","blue1","blue9","yellow9","yellow2","red4","red2","black1","yellow8","red9","black2","joker",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,56,1.80000000616999983778e+09,1,'{"type":"drew","seat":3,"tile":"yellow11"}');
INSERT INTO "events" VALUES(4,57,1.80000000616999983778e+09,1,'{"type":"threw","seat":3,"tile":"yellow11","rack":["yellow7","red4","red2","yellow5","yellow6","blue1","black6","black7","red7","yellow1","black8","red6","blue8","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,58,1.80000000617999982837e+09,1,'{"type":"drew","seat":4,"tile":"yellow11"}');
INSERT INTO "events" VALUES(4,59,1.80000000617999982837e+09,1,'{"type":"threw","seat":4,"tile":"yellow11","rack":["joker","black6","blue7","black9","black1","blue13","blue5","blue10","black7","black8","black12","blue12","red13","black13",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,60,1.80000000717999982836e+09,1,'{"type":"timed-out","seat":1}');
INSERT INTO "events" VALUES(4,61,1.80000000717999982836e+09,1,'{"type":"drew","seat":1,"tile":"yellow13"}');
INSERT INTO "events" VALUES(4,62,1.80000000717999982836e+09,1,'{"type":"threw","seat":1,"tile":"yellow13","rack":["black12","blue3","black11","black4","blue8","blue5","black13","red10","yellow10","blue10","blue4","yellow4","red5","black5",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(4,63,1.80000000718999981878e+09,1,'{"type":"drew","seat":2,"tile":"blue2"}');
INSERT INTO "events" VALUES(4,64,1.80000000718999981878e+09,1,'{"type":"threw","seat":2,"tile":"red4","rack":["red8","black9","red1","blue1","blue9","yellow9","yellow2","blue2","red2","black1","yellow8","red9","black2","joker",null,null,null,null,null,null,null,null,null,null],"wins":true}');
INSERT INTO "events" VALUES(4,65,1.80000000718999981878e+09,1,'{"type":"won","seat":2,"points":2,"melds":[["black1","blue1","red1"],["black2","blue2","red2","yellow2"],["black9","blue9","red9","yellow9"],["joker","red8","yellow8"]]}');
INSERT INTO "events" VALUES(5,0,1800000200.0,1,'{"type":"opened","number":938378055,"public":false}');
INSERT INTO "events" VALUES(5,1,1800000200.0,1,'{"type":"bot-seated","seat":2}');
INSERT INTO "events" VALUES(5,2,1800000200.0,1,'{"type":"bot-seated","seat":3}');
INSERT INTO "events" VALUES(5,3,1800000200.0,1,'{"type":"bot-seated","seat":4}');
INSERT INTO "events" VALUES(5,4,1800000200.0,1,'{"type":"seated","seat":1,"token":"nJ7SI4n4nZYABAL_ft8Rng","address":"127.0.0.1"}');
INSERT INTO "events" VALUES(5,5,1800000200.0,1,'{"type":"dealt","indicator":"blue6","hands":[["black8","red3","yellow3","joker","red10","blue12","red3","red2","black12","yellow7","blue8","yellow10","blue3","blue1"],["blue8","yellow13","red12","black3","blue9","black11","yellow1","yellow11","black13","black11","red7","red4","blue2","yellow7"],["blue9","blue3","yellow2","yellow11","blue6","black2","red9","red11","yellow4","blue12","yellow12","black6","blue11","red12"],["red9","red13","blue10","blue4","blue7","blue1","black13","yellow12","yellow6","blue5","black5","red10","black9","yellow8"]],"stock":["red8","red1","yellow3","yellow5","black4","red5","black3","black7","red1","black1","yellow6","red5","red6","blue13","blue10","black10","red6","blue11","yellow9","yellow1","black7","black2","yellow5","red4","yellow4","yellow9","black8","blue2","red13","blue13","yellow10","blue7","black5","black10","red8","black9","red7","black4","yellow13","blue5","black12","black1","joker","yellow8","red2","red11","black6","yellow2","blue4"]}');
INSERT INTO "events" VALUES(5,6,1800000200.0,1,'{"type":"drew","seat":1,"tile":"red8"}');
INSERT INTO "events" VALUES(5,7,1800000200.0,1,'{"type":"threw","seat":1,"tile":"red8","rack":["black8","red3","yellow3","joker","red10","blue12","red3","red2","black12","yellow7","blue8","yellow10","blue3","blue1",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(5,8,1800000200.01,1,'{"type":"drew","seat":2,"tile":"red1"}');
INSERT INTO "events" VALUES(5,9,1800000200.01,1,'{"type":"threw","seat":2,"tile":"blue2","rack":["blue8","yellow13","red12","black3","blue9","black11","yellow1","yellow11","black13","black11","red7","red4","red1","yellow7",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(5,10,1800000200.02,1,'{"type":"took","seat":3,"tile":"blue2"}');
INSERT INTO "events" VALUES(5,11,1800000200.02,1,'{"type":"threw","seat":3,"tile":"yellow4","rack":["blue9","blue3","yellow2","yellow11","blue6","black2","red9","red11","blue2","blue12","yellow12","black6","blue11","red12",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(5,12,1800000200.03,1,'{"type":"drew","seat":4,"tile":"yellow3"}');
INSERT INTO "events" VALUES(5,13,1800000200.03,1,'{"type":"threw","seat":4,"tile":"blue1","rack":["red9","red13","blue10","blue4","blue7","yellow3","black13","yellow12","yellow6","blue5","black5","red10","black9","yellow8",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(5,14,1800000200.5,1,'{"type":"drew","seat":1,"tile":"yellow5"}');
INSERT INTO "events" VALUES(6,0,1800000000.0,1,'{"type":"started","cells":[0,1,2,5,6,10,14,18,19,22,23,24],"bots":[]}');
INSERT INTO "events" VALUES(6,1,1800000000.0,1,'{"type":"rolled","side":"red","die":4}');
INSERT INTO "events" VALUES(6,2,1800000000.0,1,'{"type":"moved","piece":3,"cell":11}');
INSERT INTO "events" VALUES(6,3,1800000000.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(6,4,1800000000.0,1,'{"type":"moved","piece":6,"cell":8}');
INSERT INTO "events" VALUES(6,5,1800000000.0,1,'{"type":"rolled","side":"red","die":4}');
INSERT INTO "events" VALUES(6,6,1800000000.0,1,'{"type":"moved","piece":3,"cell":17}');
INSERT INTO "events" VALUES(6,7,1800000000.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(6,8,1800000000.0,1,'{"type":"moved","piece":6,"cell":2}');
INSERT INTO "events" VALUES(6,9,1800000000.0,1,'{"type":"rolled","side":"red","die":6}');
INSERT INTO "events" VALUES(6,10,1800000000.0,1,'{"type":"moved","piece":5,"cell":16}');
INSERT INTO "events" VALUES(6,11,1800000000.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(6,12,1800000000.0,1,'{"type":"moved","piece":6,"cell":1}');
INSERT INTO "events" VALUES(6,13,1800000000.0,1,'{"type":"rolled","side":"red","die":5}');
INSERT INTO "events" VALUES(6,14,1800000000.0,1,'{"type":"moved","piece":4,"cell":12}');
INSERT INTO "events" VALUES(6,15,1800000000.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(6,16,1800000000.0,1,'{"type":"moved","piece":6,"cell":0}');
INSERT INTO "events" VALUES(6,17,1800000000.0,1,'{"type":"won","side":"blue","by":"goal"}');
INSERT INTO "events" VALUES(7,0,1800000000.0,1,'{"type":"started","cells":[0,1,2,5,6,10,14,18,19,22,23,24],"bots":[]}');
INSERT INTO "events" VALUES(7,1,1800000000.0,1,'{"type":"rolled","side":"red","die":2}');
INSERT INTO "events" VALUES(7,2,1800000000.0,1,'{"type":"moved","piece":1,"cell":7}');
INSERT INTO "events" VALUES(7,3,1800000000.0,1,'{"type":"rolled","side":"blue","die":3}');
INSERT INTO "events" VALUES(7,4,1800000000.0,1,'{"type":"moved","piece":8,"cell":13}');
INSERT INTO "events" VALUES(7,5,1800000000.0,1,'{"type":"rolled","side":"red","die":3}');
INSERT INTO "events" VALUES(8,0,1800000000.0,1,'{"type":"began","tick":0,"width":8,"height":8,"teams":["red","blue"]}');
INSERT INTO "events" VALUES(8,1,1800000000.0,1,'{"type":"streamed","frames":[[0,"msz 8 8\nsgt 100\n"]]}');
INSERT INTO "events" VALUES(8,2,1800000000.0,1,X'789C6D94BD6EC3300C845F25D09C41941809C8ABA419FAE36E2D8AC44B51F4DDEB3296288A072FF6E17CFA289DFD13D6EFAF259CC37DBD2DCF1FCB5B3886F7DB76730FE7CB251EC3CBEB7A88F3F5F4F92FD3764B5E4ED89DE5816699B1FB34C9F4904B7B6C410FB9E290E6232B93BE6EB955A6911B86F026E8A4A4DC34E229378D5EE526BB68E34E68AB08CBA9CB664FB20CE4A6E4DDEFF67B3AB6C60DB32B76C7BE591377EEFE61F83457A2716794CDF3408D1BBA8B9038B9E225636FA19992E490414F182D99457667C953533A37A3632822BB29EBBEA4E33E2112DA5BE8B8A13B8B4CF3E9B00919FA6D437ABF6176C5D9517A057A52C60595BBE09E9403F81A58BE35D013CD36FB5D704F607634C527E5AE283B6139639977B977A5714377915F07E076EE70BDFEFE0139A942E9');
INSERT INTO "events" VALUES(8,3,1800000000.0,1,'{"type":"streamed","frames":[[0,"tna red\ntna blue\nenw 0 -1 2 7\neht 0\nenw 1 -1 3 1\neht 1\nenw 2 -1 5 1\neht 2\nenw 3 -1 5 6\neht 3\nenw 4 -1 3 4\neht 4\nenw 5 -1 0 6\neht 5\nenw 6 -1 4 2\neht 6\nenw 7 -1 4 1\neht 7\nenw 8 -1 4 1\neht 8\nenw 9 -1 7 2\neht 9\nenw 10 -1 0 1\neht 10\nenw 11 -1 2 2\neht 11\n"]]}');
INSERT INTO "events" VALUES(8,4,1800000001.0,1,'{"type":"streamed","frames":[[0,"pnw #0 2 7 4 1 red\npin 0 2 7 9 0 0 0 0 0 0\nebo 0\n"],[0,"pnw #1 5 1 1 1 red\npin 1 5 1 9 0 0 0 0 0 0\nebo 2\n"],[0,"pnw #2 5 6 2 1 red\npin 2 5 6 9 0 0 0 0 0 0\nebo 3\n"],[0,"pnw #3 3 4 2 1 red\npin 3 3 4 9 0 0 0 0 0 0\nebo 4\n"],[0,"pnw #4 3 1 1 1 red\npin 4 3 1 9 0 0 0 0 0 0\nebo 1\n"],[0,"pnw #5 0 6 1 1 red\npin 5 0 6 9 0 0 0 0 0 0\nebo 5\n"],[0,"ppo 0 0 0 4\nppo 1 0 0 1\nppo 2 0 0 2\nppo 3 0 0 2\nppo 4 0 0 1\nppo 5 0 0 1\npic 0 0 7 0 1 2 3 4 5\n"]]}');
INSERT INTO "events" VALUES(8,5,1800000002.26,1,'{"type":"streamed","frames":[[126,"pin 0 0 0 8 0 0 0 0 0 0\npin 1 0 0 8 0 0 0 0 0 0\npin 2 0 0 8 0 0 0 0 0 0\npin 3 0 0 8 0 0 0 0 0 0\npin 4 0 0 8 0 0 0 0 0 0\npin 5 0 0 8 0 0 0 0 0 0\n"]]}');
INSERT INTO "events" VALUES(8,6,1800000003.0,1,'{"type":"streamed","frames":[[252,"pin 0 0 0 7 0 0 0 0 0 0\npin 1 0 0 7 0 0 0 0 0 0\npin 2 0 0 7 0 0 0 0 0 0\npin 3 0 0 7 0 0 0 0 0 0\npin 4 0 0 7 0 0 0 0 0 0\npin 5 0 0 7 0 0 0 0 0 0\n"],[300,"plv 0 8\nplv 1 8\nplv 2 8\nplv 3 8\nplv 4 8\nplv 5 8\npie 0 0 1\nbct 0 0 0 0 0 0 0 0 0\nseg red\n"]]}');
INSERT INTO "events" VALUES(8,7,1800000003.0,1,'{"type":"won","tick":300,"team":"red"}');
INSERT INTO "events" VALUES(9,0,1.80000001400000095366e+09,1,'{"type":"began","tick":100,"width":8,"height":8,"teams":["red","blue"]}');
INSERT INTO "events" VALUES(9,1,1.80000001400000095366e+09,1,'{"type":"streamed","frames":[[100,"msz 8 8\nsgt 100\n"]]}');
INSERT INTO "events" VALUES(9,2,1.80000001400000095366e+09,1,X'789C6D94CD6EC23010845F05F9CCC1EB5F8957010EFD496FAD2AC8A542BC3B74C9DAEBF528976432197F99AC7373EBDFEFE20EEEBA5E96B7EFE5D3EDDDD7E579727587E391BCDFBBF78F75E7ED71FAF99709CB812F8295E3F394F4332F39E1908CDD05BB2B5F4C6E6F11857B9449B8698C116EE3176E28E726D2C80DDD95C5D81716EE178B21A186B8DD12EEA0933B77402449B95548E66CB2EEA2961CB861B6B7650977C47312D50DEADCB175A200937AA1A16F985D5AA9861BCADE4EA1704339603962390D32756EE82E3C57D3D7A9CD6DFACE983BABE1A1CE9DD1CB4796A72F9F7076C62105BB2BCF15E8BB2037F1B8A9B284BBECC0E68E5B88D92489F7DAD4601E96A4CE5D106055218AC46F1B76E2AE68EC0376C7ED6F154639B11C666EF36F13EE8AFB9EDCEE7CBE3F006F6D434A');
INSERT INTO "events" VALUES(9,3,1.80000001400000095366e+09,1,'{"type":"streamed","frames":[[100,"tna red\ntna blue\nenw 0 -1 2 5\neht 0\nenw 1 -1 2 0\neht 1\nenw 2 -1 6 5\neht 2\nenw 3 -1 2 4\neht 3\nenw 4 -1 3 0\neht 4\nenw 5 -1 7 4\neht 5\nenw 6 -1 5 3\neht 6\nenw 7 -1 7 6\neht 7\nenw 8 -1 2 3\neht 8\nenw 9 -1 7 2\neht 9\nenw 10 -1 1 6\neht 10\nenw 11 -1 4 0\neht 11\n"]]}');
INSERT INTO "events" VALUES(9,4,1.80000001500000095366e+09,1,'{"type":"streamed","frames":[[100,"pnw #0 3 0 3 1 red\npin 0 3 0 9 0 0 0 0 0 0\nebo 4\n"],[107,"ppo 0 3 1 3\n"]]}');
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    phase TEXT NOT NULL CHECK (phase IN ('waiting', 'playing', 'finished')),
    started REAL NOT NULL,
    updated REAL NOT NULL,
    event_count INTEGER NOT NULL,
    headline TEXT NOT NULL,
    winner TEXT,
    stopped TEXT,
    key TEXT,
    expires REAL
);
INSERT INTO "matches" VALUES(1,'chess','finished',1800000000.0,1800000000.0,7,'white against elo 1200: resignation','black',NULL,NULL,NULL);
INSERT INTO "matches" VALUES(2,'chess','playing',1800000000.0,1800000000.0,3,'white against elo 1200: move 2',NULL,NULL,'R2',1800086400.0);
INSERT INTO "matches" VALUES(3,'chess','waiting',1800000000.0,1800000000.0,2,'black against elo 1200: move 1',NULL,NULL,'R3',1800001800.0);
INSERT INTO "matches" VALUES(4,'okey','finished',1800000000.0,1.80000000718999981878e+09,66,'Player 2 wins 2 points','player 2',NULL,NULL,NULL);
INSERT INTO "matches" VALUES(5,'okey','playing',1800000200.0,1800000200.5,15,'Player 1 to play, 45 in the stock',NULL,NULL,'938378055',1800086600.5);
INSERT INTO "matches" VALUES(6,'einstein','finished',1800000000.0,1800000000.0,18,'Blue won by reaching its goal','blue',NULL,NULL,NULL);
INSERT INTO "matches" VALUES(7,'einstein','playing',1800000000.0,1800000000.0,6,'Move 3',NULL,NULL,NULL,NULL);
INSERT INTO "matches" VALUES(8,'zappy','finished',1800000000.0,1800000003.0,8,'red v blue on 8×8','red',NULL,NULL,NULL);
INSERT INTO "matches" VALUES(9,'zappy','playing',1800000013.0,1.80000001500000095366e+09,5,'red v blue on 8×8',NULL,NULL,NULL,NULL);
CREATE TABLE probe (padding BLOB);
CREATE INDEX matches_by_kind ON matches (kind);
CREATE INDEX matches_by_phase ON matches (phase);
CREATE INDEX matches_by_kind_and_phase ON matches (kind, phase);
CREATE INDEX matches_by_key ON matches (kind, key) WHERE key IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('matches',9);
COMMIT;
