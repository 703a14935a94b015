-- A journal of format 2, as a crash left it. Every later format must read it: never edit it.
PRAGMA application_id = 1651734115;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE events (
    match_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    version INTEGER NOT NULL,
    body NOT NULL,
    UNIQUE (match_id, number)
);
INSERT INTO "events" VALUES(2,0,1800000000.0,1,'{"type":"staged","sn":"R1","token":"T-A6sqPV94hreiBQqi4ZDQ","elo":800,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(2,1,1800000000.0,1,'{"type":"moved","uci":"e2e4","san":"e4","fen":"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(2,2,1800000000.0,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(2,3,1800000001.0,1,'{"type":"ended","ending":"resignation","winner":"black"}');
INSERT INTO "events" VALUES(3,0,1800000001.0,1,'{"type":"staged","sn":"R2","token":"JHvjMgQZiGZidPJfacz0_w","elo":800,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(3,1,1800000001.0,1,'{"type":"moved","uci":"e2e4","san":"e4","fen":"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(3,2,1800000001.0,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(4,0,1800000001.0,1,'{"type":"staged","sn":"R3","token":"zt-r3aFrp0hTZfEm7ZkyfQ","elo":800,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(5,0,1800000002.0,2,'{"type":"opened","number":480296267,"public":false}');
INSERT INTO "events" VALUES(5,1,1800000002.0,2,'{"type":"seated","seat":1,"token":"5-a5C6JYoPajtn7pmplmIgUQ","address":"10.0.2.1","name":"Ayşe","extended":true}');
INSERT INTO "events" VALUES(5,2,1800000002.0,2,'{"type":"seated","seat":2,"token":"5-2vZZEOSIlWcn4RzTP1PpXA","address":"10.0.2.2"}');
INSERT INTO "events" VALUES(5,3,1800000002.0,2,'{"type":"seated","seat":3,"token":"5-zepnYrowAkGvcolKaCJ8Ww","address":"10.0.2.3"}');
INSERT INTO "events" VALUES(5,4,1800000002.0,2,'{"type":"seated","seat":4,"token":"5-HqIlF1gw3rMUdhkW5kAXEg","address":"10.0.2.4"}');
INSERT INTO "events" VALUES(5,5,1800000002.0,2,'{"type":"dealt","indicator":"yellow12","hands":[["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","red7"],["joker","blue7","red1","blue2","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2"],["blue6","yellow10","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12"],["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","red2","yellow1"]],"stock":["yellow11","yellow6","yellow8","black13","red9","red3","red11","blue8","blue7","red8","black4","black12","black6","red5","black5","blue10","black3","yellow5","red10","yellow7","red13","red12","yellow4","black13","black1","yellow10","blue1","red12","yellow6","yellow2","black5","yellow5","blue13","black1","black9","blue8","blue1","black10","yellow2","yellow4","black8","yellow9","blue9","blue10","black3","red5","black2","yellow11","blue3"]}');
INSERT INTO "events" VALUES(5,6,1800000002.0,2,'{"type":"drew","seat":1,"tile":"yellow11"}');
INSERT INTO "events" VALUES(5,7,1800000002.0,2,'{"type":"threw","seat":1,"tile":"red7","rack":["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","yellow11",null,null,null,null,null,null,null,null,null,null],"wins":true}');
INSERT INTO "events" VALUES(5,8,1800000002.0,2,'{"type":"won","seat":1,"points":2,"melds":[["black7","black8","black9","black10","black11"],["blue4","blue5","blue6"],["blue11","red11","yellow11"],["red1","red2","red3"]]}');
INSERT INTO "events" VALUES(6,0,1800000002.0,2,'{"type":"opened","number":300019670,"public":false,"choices":{"points":20}}');
INSERT INTO "events" VALUES(6,1,1800000002.0,2,'{"type":"seated","seat":1,"token":"6-edS6qxxwuM5hRpOxyqM6jg","address":"10.0.2.1","extended":true}');
INSERT INTO "events" VALUES(6,2,1800000002.0,2,'{"type":"seated","seat":2,"token":"6-c7etw-sOepXZMihWfSkd0g","address":"10.0.2.2"}');
INSERT INTO "events" VALUES(6,3,1800000002.0,2,'{"type":"seated","seat":3,"token":"6-wyvNOvBwzjZ-aeh9KEP65g","address":"10.0.2.3"}');
INSERT INTO "events" VALUES(6,4,1800000002.0,2,'{"type":"seated","seat":4,"token":"6--_Rfpxupb7ueZ4N7B_Oceg","address":"10.0.2.4"}');
INSERT INTO "events" VALUES(6,5,1800000002.0,2,'{"type":"dealt","indicator":"yellow12","hands":[["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","red7"],["joker","blue7","red1","blue2","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2"],["blue6","yellow10","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12"],["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","red2","yellow1"]],"stock":["yellow11","yellow6","yellow8","black13","red9","red3","red11","blue8","blue7","red8","black4","black12","black6","red5","black5","blue10","black3","yellow5","red10","yellow7","red13","red12","yellow4","black13","black1","yellow10","blue1","red12","yellow6","yellow2","black5","yellow5","blue13","black1","black9","blue8","blue1","black10","yellow2","yellow4","black8","yellow9","blue9","blue10","black3","red5","black2","yellow11","blue3"]}');
INSERT INTO "events" VALUES(6,6,1800000002.0,2,'{"type":"drew","seat":1,"tile":"yellow11"}');
INSERT INTO "events" VALUES(6,7,1800000002.0,2,'{"type":"threw","seat":1,"tile":"red7","rack":["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","yellow11",null,null,null,null,null,null,null,null,null,null],"wins":true}');
INSERT INTO "events" VALUES(6,8,1800000002.0,2,'{"type":"won","seat":1,"points":2,"melds":[["black7","black8","black9","black10","black11"],["blue4","blue5","blue6"],["blue11","red11","yellow11"],["red1","red2","red3"]]}');
INSERT INTO "events" VALUES(6,9,1800000002.0,2,'{"type":"bot-seated","seat":2}');
INSERT INTO "events" VALUES(6,10,1800000002.0,2,'{"type":"bot-seated","seat":3}');
INSERT INTO "events" VALUES(6,11,1800000002.0,2,'{"type":"bot-seated","seat":4}');
INSERT INTO "events" VALUES(6,12,1800000007.0,2,'{"type":"dealt","indicator":"yellow12","hands":[["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","red7"],["joker","blue7","red1","blue2","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2"],["blue6","yellow10","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12"],["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","red2","yellow1"]],"stock":["yellow11","yellow6","yellow8","black13","red9","red3","red11","blue8","blue7","red8","black4","black12","black6","red5","black5","blue10","black3","yellow5","red10","yellow7","red13","red12","yellow4","black13","black1","yellow10","blue1","red12","yellow6","yellow2","black5","yellow5","blue13","black1","black9","blue8","blue1","black10","yellow2","yellow4","black8","yellow9","blue9","blue10","black3","red5","black2","yellow11","blue3"]}');
INSERT INTO "events" VALUES(6,13,1800000008.0,2,'{"type":"drew","seat":2,"tile":"yellow11"}');
INSERT INTO "events" VALUES(6,14,1800000008.0,2,'{"type":"threw","seat":2,"tile":"blue2","rack":["joker","blue7","red1","yellow11","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(6,15,1800000009.0,2,'{"type":"drew","seat":3,"tile":"yellow6"}');
INSERT INTO "events" VALUES(6,16,1800000009.0,2,'{"type":"threw","seat":3,"tile":"yellow10","rack":["blue6","yellow6","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(6,17,1800000010.0,2,'{"type":"showed","seat":4}');
INSERT INTO "events" VALUES(6,18,1800000010.0,2,'{"type":"took","seat":4,"tile":"yellow10"}');
INSERT INTO "events" VALUES(6,19,1800000010.0,2,'{"type":"threw","seat":4,"tile":"red2","rack":["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","yellow10","yellow1",null,null,null,null,null,null,null,null,null,null],"wins":false}');
INSERT INTO "events" VALUES(7,0,1800000014.0,2,'{"type":"opened","number":286607518,"public":false}');
INSERT INTO "events" VALUES(7,1,1800000014.0,2,'{"type":"bot-seated","seat":2}');
INSERT INTO "events" VALUES(7,2,1800000014.0,2,'{"type":"bot-seated","seat":3}');
INSERT INTO "events" VALUES(7,3,1800000014.0,2,'{"type":"bot-seated","seat":4}');
INSERT INTO "events" VALUES(7,4,1800000014.0,2,'{"type":"seated","seat":1,"token":"7-wP0l5h8D-LWjrBRGIz6U6g","address":"10.0.2.1"}');
INSERT INTO "events" VALUES(7,5,1800000014.0,2,'{"type":"dealt","indicator":"yellow12","hands":[["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","red7"],["joker","blue7","red1","blue2","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2"],["blue6","yellow10","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12"],["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","red2","yellow1"]],"stock":["yellow11","yellow6","yellow8","black13","red9","red3","red11","blue8","blue7","red8","black4","black12","black6","red5","black5","blue10","black3","yellow5","red10","yellow7","red13","red12","yellow4","black13","black1","yellow10","blue1","red12","yellow6","yellow2","black5","yellow5","blue13","black1","black9","blue8","blue1","black10","yellow2","yellow4","black8","yellow9","blue9","blue10","black3","red5","black2","yellow11","blue3"]}');
INSERT INTO "events" VALUES(7,6,1800000014.0,2,'{"type":"drew","seat":1,"tile":"yellow11"}');
INSERT INTO "events" VALUES(8,0,1800000014.0,2,'{"type":"opened","number":811671836,"public":false}');
INSERT INTO "events" VALUES(8,1,1800000014.0,2,'{"type":"seated","seat":1,"token":"8-cfUcqu3ilcok6pdTKVFbVA","address":"10.0.2.1"}');
INSERT INTO "events" VALUES(8,2,1800000014.0,2,'{"type":"seated","seat":2,"token":"8-HF0epfCyM-tsInkxsXPncg","address":"10.0.2.2"}');
INSERT INTO "events" VALUES(9,0,1800000014.0,1,'{"type":"started","cells":[0,1,2,5,6,10,14,18,19,22,23,24],"bots":[]}');
INSERT INTO "events" VALUES(9,1,1800000014.0,1,'{"type":"named","seat":"red","name":"Zoë","player":null,"level":null}');
INSERT INTO "events" VALUES(9,2,1800000014.0,1,'{"type":"rolled","side":"red","die":4}');
INSERT INTO "events" VALUES(9,3,1800000014.0,1,'{"type":"moved","piece":3,"cell":11}');
INSERT INTO "events" VALUES(9,4,1800000014.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(9,5,1800000014.0,1,'{"type":"moved","piece":6,"cell":8}');
INSERT INTO "events" VALUES(9,6,1800000014.0,1,'{"type":"rolled","side":"red","die":4}');
INSERT INTO "events" VALUES(9,7,1800000014.0,1,'{"type":"moved","piece":3,"cell":17}');
INSERT INTO "events" VALUES(9,8,1800000014.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(9,9,1800000014.0,1,'{"type":"moved","piece":6,"cell":2}');
INSERT INTO "events" VALUES(9,10,1800000014.0,1,'{"type":"rolled","side":"red","die":6}');
INSERT INTO "events" VALUES(9,11,1800000014.0,1,'{"type":"moved","piece":5,"cell":16}');
INSERT INTO "events" VALUES(9,12,1800000014.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(9,13,1800000014.0,1,'{"type":"moved","piece":6,"cell":1}');
INSERT INTO "events" VALUES(9,14,1800000014.0,1,'{"type":"rolled","side":"red","die":5}');
INSERT INTO "events" VALUES(9,15,1800000014.0,1,'{"type":"moved","piece":4,"cell":12}');
INSERT INTO "events" VALUES(9,16,1800000014.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(9,17,1800000014.0,1,'{"type":"moved","piece":6,"cell":0}');
INSERT INTO "events" VALUES(9,18,1800000014.0,1,'{"type":"won","side":"blue","by":"goal"}');
INSERT INTO "events" VALUES(10,0,1800000014.0,1,'{"type":"opened","room":"e4f78617623d8daa"}');
INSERT INTO "events" VALUES(10,1,1800000014.0,1,'{"type":"seated","seat":1,"token":"5007c47b32c1bd56371723b077198fcd","address":"127.0.0.1"}');
INSERT INTO "events" VALUES(10,2,1800000014.0,1,'{"type":"seated","seat":2,"token":"2f69787a54582e3980498f3454afc7e3","address":"127.0.0.1"}');
INSERT INTO "events" VALUES(10,3,1800000014.0,1,'{"type":"started","tournament":false}');
INSERT INTO "events" VALUES(10,4,1800000014.0,1,'{"type":"took","sticks":3}');
INSERT INTO "events" VALUES(10,5,1800000014.0,1,'{"type":"took","sticks":3}');
INSERT INTO "events" VALUES(10,6,1800000014.0,1,'{"type":"took","sticks":3}');
INSERT INTO "events" VALUES(10,7,1800000014.0,1,'{"type":"took","sticks":3}');
INSERT INTO "events" VALUES(10,8,1800000014.0,1,'{"type":"took","sticks":3}');
INSERT INTO "events" VALUES(11,0,1800000014.0,1,'{"type":"opened","room":"e9c758c0cd3c7f4e"}');
INSERT INTO "events" VALUES(11,1,1800000014.0,1,'{"type":"seated","seat":1,"token":"be38ec7c080ad12f09bca9bc5f6b2b77","address":"127.0.0.1"}');
INSERT INTO "events" VALUES(11,2,1800000014.0,1,'{"type":"seated","seat":2,"token":"8d702983e865544db514abc21224ceb8","address":"127.0.0.1"}');
INSERT INTO "events" VALUES(11,3,1800000014.0,1,'{"type":"started","tournament":false}');
INSERT INTO "events" VALUES(11,4,1800000014.0,1,'{"type":"took","sticks":3}');
INSERT INTO "events" VALUES(11,5,1800000014.0,1,'{"type":"took","sticks":3}');
INSERT INTO "events" VALUES(12,0,1800000014.0,1,'{"type":"opened","room":"e5ab69f406df1e22"}');
INSERT INTO "events" VALUES(12,1,1800000014.0,1,'{"type":"seated","seat":1,"token":"62001e55172e5dbe014ff11a579d031b","address":"127.0.0.1"}');
INSERT INTO "events" VALUES(1,0,1800000014.0,1,'{"type":"began","tick":1400,"width":1,"height":1,"teams":["red","blue"],"like":null}');
INSERT INTO "events" VALUES(1,1,1800000014.0,1,'{"type":"streamed","frames":[[1400,"msz 1 1\nsgt 100\n"]]}');
INSERT INTO "events" VALUES(1,2,1800000014.0,1,'{"type":"streamed","frames":[[1400,"bct 0 0 1 1 1 1 1 1 1\n"]]}');
INSERT INTO "events" VALUES(1,3,1800000014.0,1,'{"type":"streamed","frames":[[1400,"tna red\ntna blue\n"]]}');
INSERT INTO "events" VALUES(1,4,1800000014.0,1,'{"type":"streamed","frames":[[1400,"enw 0 -1 0 0\neht 0\nenw 1 -1 0 0\neht 1\nenw 2 -1 0 0\neht 2\nenw 3 -1 0 0\neht 3\nenw 4 -1 0 0\neht 4\nenw 5 -1 0 0\neht 5\nenw 6 -1 0 0\neht 6\nenw 7 -1 0 0\neht 7\nenw 8 -1 0 0\neht 8\nenw 9 -1 0 0\neht 9\nenw 10 -1 0 0\neht 10\nenw 11 -1 0 0\neht 11\n"]]}');
INSERT INTO "events" VALUES(1,5,1800000015.0,1,'{"type":"streamed","frames":[[1400,"pnw #0 0 0 4 1 red\npin 0 0 0 9 0 0 0 0 0 0\nebo 1\n"],[1400,"pnw #1 0 0 4 1 red\npin 1 0 0 9 0 0 0 0 0 0\nebo 4\n"],[1400,"pnw #2 0 0 2 1 red\npin 2 0 0 9 0 0 0 0 0 0\nebo 3\n"],[1400,"pnw #3 0 0 2 1 red\npin 3 0 0 9 0 0 0 0 0 0\nebo 0\n"],[1400,"pnw #4 0 0 2 1 red\npin 4 0 0 9 0 0 0 0 0 0\nebo 2\n"],[1400,"pnw #5 0 0 4 1 red\npin 5 0 0 9 0 0 0 0 0 0\nebo 5\n"],[1400,"ppo 0 0 0 4\nplv 0 7\nppo 1 0 0 4\nplv 1 7\nppo 2 0 0 2\nplv 2 7\nppo 3 0 0 2\nplv 3 7\nppo 4 0 0 2\nplv 4 7\nppo 5 0 0 4\nplv 5 7\nbct 0 0 0 2 2 2 2 2 1\npic 0 0 7 0 1 2 3 4 5\n"],[1420,"bct 0 0 1 2 2 2 2 2 1\n"]]}');
INSERT INTO "events" VALUES(1,6,1800000016.26,1,'{"type":"streamed","frames":[[1526,"pin 0 0 0 8 0 0 0 0 0 0\npin 1 0 0 8 0 0 0 0 0 0\npin 2 0 0 8 0 0 0 0 0 0\npin 3 0 0 8 0 0 0 0 0 0\npin 4 0 0 8 0 0 0 0 0 0\npin 5 0 0 8 0 0 0 0 0 0\n"]]}');
INSERT INTO "events" VALUES(1,7,1800000017.0,1,'{"type":"streamed","frames":[[1652,"pin 0 0 0 7 0 0 0 0 0 0\npin 1 0 0 7 0 0 0 0 0 0\npin 2 0 0 7 0 0 0 0 0 0\npin 3 0 0 7 0 0 0 0 0 0\npin 4 0 0 7 0 0 0 0 0 0\npin 5 0 0 7 0 0 0 0 0 0\n"],[1700,"plv 0 8\nplv 1 8\nplv 2 8\nplv 3 8\nplv 4 8\nplv 5 8\npie 0 0 1\nbct 0 0 1 0 0 0 0 0 0\nseg red\n"]]}');
INSERT INTO "events" VALUES(1,8,1800000017.0,1,'{"type":"won","tick":1700,"team":"red"}');
INSERT INTO "events" VALUES(14,0,1800000029.0,1,'{"type":"staged","sn":"Ada","token":"0UoDcSEn3pFIJiup4XI01w","elo":1200,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(14,1,1800000029.0,1,'{"type":"configured","fen":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","notation":null,"control":{"base":1800.0,"increment":30.0,"arm":0.0}}');
INSERT INTO "events" VALUES(14,2,1800000029.0,1,'{"type":"opponent-seated","sn":"Bo","token":"NN59ItNTnWbPgYiepysMkQ"}');
INSERT INTO "events" VALUES(14,3,1800000029.0,1,'{"type":"named","seat":"white","name":"Ada","player":4,"level":null}');
INSERT INTO "events" VALUES(14,4,1800000029.0,1,'{"type":"named","seat":"black","name":"Bo","player":5,"level":null}');
INSERT INTO "events" VALUES(14,5,1800000029.0,1,'{"type":"paired"}');
INSERT INTO "events" VALUES(14,6,1800000029.0,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000029.0}');
INSERT INTO "events" VALUES(14,7,1800000029.0,1,'{"type":"moved","uci":"f2f3","san":"f3","fen":"rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(14,8,1800000029.0,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000029.0}');
INSERT INTO "events" VALUES(14,9,1800000029.0,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(14,10,1800000029.0,1,'{"type":"timed","white":1830.0,"black":1800.0,"began":1800000029.0}');
INSERT INTO "events" VALUES(14,11,1800000029.0,1,'{"type":"moved","uci":"g2g4","san":"g4","fen":"rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"}');
INSERT INTO "events" VALUES(14,12,1800000029.0,1,'{"type":"timed","white":1830.0,"black":1830.0,"began":1800000029.0}');
INSERT INTO "events" VALUES(14,13,1800000029.0,1,'{"type":"moved","uci":"d8h4","san":"Qh4#","fen":"rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"}');
INSERT INTO "events" VALUES(14,14,1800000029.0,1,'{"type":"ended","ending":"checkmate","winner":"black"}');
INSERT INTO "events" VALUES(15,0,1800000030.0,1,'{"type":"staged","sn":"Cem","token":"_GpKImJ99cYLZVZhDVSUlg","elo":1200,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(15,1,1800000030.0,1,'{"type":"configured","fen":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","notation":null,"control":{"base":1800.0,"increment":30.0,"arm":0.0}}');
INSERT INTO "events" VALUES(15,2,1800000030.0,1,'{"type":"opponent-seated","sn":"Ada","token":"mSvl79V_hVrhlrt9hSEzmg"}');
INSERT INTO "events" VALUES(15,3,1800000030.0,1,'{"type":"named","seat":"white","name":"Cem","player":6,"level":null}');
INSERT INTO "events" VALUES(15,4,1800000030.0,1,'{"type":"named","seat":"black","name":"Ada","player":4,"level":null}');
INSERT INTO "events" VALUES(15,5,1800000030.0,1,'{"type":"paired"}');
INSERT INTO "events" VALUES(15,6,1800000030.0,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000030.0}');
INSERT INTO "events" VALUES(15,7,1800000030.0,1,'{"type":"moved","uci":"f2f3","san":"f3","fen":"rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(15,8,1800000030.0,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000030.0}');
INSERT INTO "events" VALUES(15,9,1800000030.0,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(15,10,1800000030.0,1,'{"type":"timed","white":1830.0,"black":1800.0,"began":1800000030.0}');
INSERT INTO "events" VALUES(15,11,1800000030.0,1,'{"type":"moved","uci":"g2g4","san":"g4","fen":"rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"}');
INSERT INTO "events" VALUES(15,12,1800000030.0,1,'{"type":"timed","white":1830.0,"black":1830.0,"began":1800000030.0}');
INSERT INTO "events" VALUES(15,13,1800000030.0,1,'{"type":"moved","uci":"d8h4","san":"Qh4#","fen":"rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"}');
INSERT INTO "events" VALUES(15,14,1800000030.0,1,'{"type":"ended","ending":"checkmate","winner":"black"}');
INSERT INTO "events" VALUES(16,0,1800000031.0,1,'{"type":"staged","sn":"Bo","token":"Ysn8r7quh6rp8McKen5glA","elo":1200,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(16,1,1800000031.0,1,'{"type":"configured","fen":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","notation":null,"control":{"base":1800.0,"increment":30.0,"arm":0.0}}');
INSERT INTO "events" VALUES(16,2,1800000031.0,1,'{"type":"opponent-seated","sn":"Cem","token":"F7yeKhQChvTGTQtTixHLSQ"}');
INSERT INTO "events" VALUES(16,3,1800000031.0,1,'{"type":"named","seat":"white","name":"Bo","player":5,"level":null}');
INSERT INTO "events" VALUES(16,4,1800000031.0,1,'{"type":"named","seat":"black","name":"Cem","player":6,"level":null}');
INSERT INTO "events" VALUES(16,5,1800000031.0,1,'{"type":"paired"}');
INSERT INTO "events" VALUES(16,6,1800000031.0,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000031.0}');
INSERT INTO "events" VALUES(16,7,1800000031.0,1,'{"type":"moved","uci":"f2f3","san":"f3","fen":"rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(16,8,1800000031.0,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000031.0}');
INSERT INTO "events" VALUES(16,9,1800000031.0,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(16,10,1800000031.0,1,'{"type":"timed","white":1830.0,"black":1800.0,"began":1800000031.0}');
INSERT INTO "events" VALUES(16,11,1800000031.0,1,'{"type":"moved","uci":"g2g4","san":"g4","fen":"rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"}');
INSERT INTO "events" VALUES(16,12,1800000031.0,1,'{"type":"timed","white":1830.0,"black":1830.0,"began":1800000031.0}');
INSERT INTO "events" VALUES(16,13,1800000031.0,1,'{"type":"moved","uci":"d8h4","san":"Qh4#","fen":"rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"}');
INSERT INTO "events" VALUES(16,14,1800000031.0,1,'{"type":"ended","ending":"checkmate","winner":"black"}');
INSERT INTO "events" VALUES(17,0,1800000032.0,1,'{"type":"started","cells":[0,1,2,5,6,10,14,18,19,22,23,24],"bots":[]}');
INSERT INTO "events" VALUES(17,1,1800000032.0,1,'{"type":"named","seat":"red","name":"Ada","player":4,"level":null}');
INSERT INTO "events" VALUES(17,2,1800000032.0,1,'{"type":"named","seat":"blue","name":"Bo","player":5,"level":null}');
INSERT INTO "events" VALUES(17,3,1800000032.0,1,'{"type":"terms","grace":60.0,"tournament":true}');
INSERT INTO "events" VALUES(17,4,1800000032.0,1,'{"type":"rolled","side":"red","die":2}');
INSERT INTO "events" VALUES(17,5,1800000033.0,1,'{"type":"moved","piece":1,"cell":7}');
INSERT INTO "events" VALUES(17,6,1800000033.0,1,'{"type":"rolled","side":"blue","die":3}');
INSERT INTO "events" VALUES(17,7,1800000033.0,1,'{"type":"moved","piece":8,"cell":13}');
INSERT INTO "events" VALUES(17,8,1800000033.0,1,'{"type":"rolled","side":"red","die":3}');
INSERT INTO "events" VALUES(17,9,1800000033.0,1,'{"type":"moved","piece":2,"cell":8}');
INSERT INTO "events" VALUES(17,10,1800000033.0,1,'{"type":"rolled","side":"blue","die":5}');
INSERT INTO "events" VALUES(17,11,1800000033.0,1,'{"type":"moved","piece":10,"cell":17}');
INSERT INTO "events" VALUES(17,12,1800000033.0,1,'{"type":"rolled","side":"red","die":1}');
INSERT INTO "events" VALUES(17,13,1800000033.0,1,'{"type":"moved","piece":0,"cell":6}');
INSERT INTO "events" VALUES(17,14,1800000033.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(17,15,1800000033.0,1,'{"type":"moved","piece":6,"cell":8}');
INSERT INTO "events" VALUES(17,16,1800000033.0,1,'{"type":"rolled","side":"red","die":4}');
INSERT INTO "events" VALUES(17,17,1800000033.0,1,'{"type":"moved","piece":3,"cell":11}');
INSERT INTO "events" VALUES(17,18,1800000033.0,1,'{"type":"rolled","side":"blue","die":2}');
INSERT INTO "events" VALUES(17,19,1800000033.0,1,'{"type":"moved","piece":7,"cell":12}');
INSERT INTO "events" VALUES(17,20,1800000033.0,1,'{"type":"rolled","side":"red","die":2}');
INSERT INTO "events" VALUES(17,21,1800000033.0,1,'{"type":"moved","piece":1,"cell":13}');
INSERT INTO "events" VALUES(17,22,1800000033.0,1,'{"type":"rolled","side":"blue","die":4}');
INSERT INTO "events" VALUES(17,23,1800000033.0,1,'{"type":"moved","piece":9,"cell":16}');
INSERT INTO "events" VALUES(17,24,1800000033.0,1,'{"type":"rolled","side":"red","die":4}');
INSERT INTO "events" VALUES(17,25,1800000033.0,1,'{"type":"moved","piece":3,"cell":17}');
INSERT INTO "events" VALUES(17,26,1800000033.0,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(17,27,1800000033.0,1,'{"type":"moved","piece":6,"cell":2}');
INSERT INTO "events" VALUES(17,28,1800000033.0,1,'{"type":"rolled","side":"red","die":6}');
INSERT INTO "events" VALUES(17,29,1800000033.0,1,'{"type":"moved","piece":5,"cell":16}');
INSERT INTO "events" VALUES(17,30,1800000033.0,1,'{"type":"rolled","side":"blue","die":5}');
INSERT INTO "events" VALUES(17,31,1800000033.0,1,'{"type":"moved","piece":11,"cell":18}');
INSERT INTO "events" VALUES(17,32,1800000033.0,1,'{"type":"rolled","side":"red","die":1}');
INSERT INTO "events" VALUES(17,33,1800000033.0,1,'{"type":"moved","piece":0,"cell":12}');
INSERT INTO "events" VALUES(17,34,1800000033.0,1,'{"type":"rolled","side":"blue","die":6}');
INSERT INTO "events" VALUES(17,35,1800000033.0,1,'{"type":"moved","piece":11,"cell":12}');
INSERT INTO "events" VALUES(17,36,1800000033.0,1,'{"type":"rolled","side":"red","die":2}');
INSERT INTO "events" VALUES(17,37,1800000033.0,1,'{"type":"moved","piece":1,"cell":19}');
INSERT INTO "events" VALUES(17,38,1800000033.0,1,'{"type":"rolled","side":"blue","die":4}');
INSERT INTO "events" VALUES(17,39,1800000033.0,1,'{"type":"moved","piece":11,"cell":6}');
INSERT INTO "events" VALUES(17,40,1800000033.0,1,'{"type":"rolled","side":"red","die":1}');
INSERT INTO "events" VALUES(17,41,1800000033.0,1,'{"type":"moved","piece":1,"cell":24}');
INSERT INTO "events" VALUES(17,42,1800000033.0,1,'{"type":"won","side":"red","by":"goal"}');
INSERT INTO "events" VALUES(18,0,1800000035.0,2,'{"type":"opened","number":215404417,"public":false,"reserved":true}');
INSERT INTO "events" VALUES(18,1,1800000035.0,2,'{"type":"seated","seat":1,"token":"18-ldofkccQ2W0cQSJSJrt5Ng","address":"","used_token":true}');
INSERT INTO "events" VALUES(18,2,1800000035.0,2,'{"type":"named","seat":1,"name":"Ada","player":4}');
INSERT INTO "events" VALUES(18,3,1800000035.0,2,'{"type":"seated","seat":2,"token":"18-OWje70isAu0zLjVXXxqROw","address":"","used_token":true}');
INSERT INTO "events" VALUES(18,4,1800000035.0,2,'{"type":"named","seat":2,"name":"Bo","player":5}');
INSERT INTO "events" VALUES(18,5,1800000035.0,2,'{"type":"seated","seat":3,"token":"18-q8u-YaK3E_SPdgXcZtk_Xg","address":"","used_token":true}');
INSERT INTO "events" VALUES(18,6,1800000035.0,2,'{"type":"named","seat":3,"name":"Cem","player":6}');
INSERT INTO "events" VALUES(18,7,1800000035.0,2,'{"type":"seated","seat":4,"token":"18-287afIm49Paa8fU7G3PppA","address":"","used_token":true}');
INSERT INTO "events" VALUES(18,8,1800000035.0,2,'{"type":"named","seat":4,"name":"Dilâ","player":7}');
INSERT INTO "events" VALUES(18,9,1800000035.0,2,'{"type":"seated","seat":1,"token":"18-ldofkccQ2W0cQSJSJrt5Ng","address":"10.0.5.0","name":"Ada","used_token":true,"player":4}');
INSERT INTO "events" VALUES(18,10,1800000035.0,2,'{"type":"seated","seat":2,"token":"18-OWje70isAu0zLjVXXxqROw","address":"10.0.5.1","name":"Bo","used_token":true,"player":5}');
INSERT INTO "events" VALUES(18,11,1800000035.0,2,'{"type":"seated","seat":3,"token":"18-q8u-YaK3E_SPdgXcZtk_Xg","address":"10.0.5.2","name":"Cem","used_token":true,"player":6}');
INSERT INTO "events" VALUES(18,12,1800000035.0,2,'{"type":"seated","seat":4,"token":"18-287afIm49Paa8fU7G3PppA","address":"10.0.5.3","name":"Dilâ","used_token":true,"player":7}');
INSERT INTO "events" VALUES(18,13,1800000035.0,2,'{"type":"dealt","indicator":"yellow12","hands":[["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","red7"],["joker","blue7","red1","blue2","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2"],["blue6","yellow10","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12"],["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","red2","yellow1"]],"stock":["yellow11","yellow6","yellow8","black13","red9","red3","red11","blue8","blue7","red8","black4","black12","black6","red5","black5","blue10","black3","yellow5","red10","yellow7","red13","red12","yellow4","black13","black1","yellow10","blue1","red12","yellow6","yellow2","black5","yellow5","blue13","black1","black9","blue8","blue1","black10","yellow2","yellow4","black8","yellow9","blue9","blue10","black3","red5","black2","yellow11","blue3"]}');
INSERT INTO "events" VALUES(18,14,1800000036.0,2,'{"type":"drew","seat":1,"tile":"yellow11"}');
INSERT INTO "events" VALUES(18,15,1800000036.0,2,'{"type":"threw","seat":1,"tile":"red7","rack":["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","yellow11",null,null,null,null,null,null,null,null,null,null],"wins":true}');
INSERT INTO "events" VALUES(18,16,1800000036.0,2,'{"type":"won","seat":1,"points":2,"melds":[["black7","black8","black9","black10","black11"],["blue4","blue5","blue6"],["blue11","red11","yellow11"],["red1","red2","red3"]]}');
INSERT INTO "events" VALUES(19,0,1800000037.0,1,'{"type":"opened","room":"2d44b98ad3557874"}');
INSERT INTO "events" VALUES(19,1,1800000037.0,1,'{"type":"bot-seated","seat":1}');
INSERT INTO "events" VALUES(19,2,1800000037.0,1,'{"type":"named","seat":1,"name":"House","player":3,"level":"easy"}');
INSERT INTO "events" VALUES(19,3,1800000037.0,1,'{"type":"seated","seat":2,"token":"144b4ac23f0d425783996ceca7ad59f2","address":""}');
INSERT INTO "events" VALUES(19,4,1800000037.0,1,'{"type":"named","seat":2,"name":"Eli","player":8,"level":null}');
INSERT INTO "events" VALUES(19,5,1800000037.0,1,'{"type":"started","tournament":true}');
INSERT INTO "events" VALUES(19,6,1800000037.0,1,'{"type":"took","sticks":1}');
INSERT INTO "events" VALUES(19,7,1800000037.0,1,'{"type":"took","sticks":1}');
INSERT INTO "events" VALUES(19,8,1800000037.0,1,'{"type":"took","sticks":2}');
INSERT INTO "events" VALUES(19,9,1800000037.5,1,'{"type":"took","sticks":1}');
INSERT INTO "events" VALUES(19,10,1800000037.5,1,'{"type":"took","sticks":2}');
INSERT INTO "events" VALUES(19,11,1800000038.0,1,'{"type":"took","sticks":1}');
INSERT INTO "events" VALUES(19,12,1800000038.0,1,'{"type":"took","sticks":2}');
INSERT INTO "events" VALUES(19,13,1800000038.5,1,'{"type":"took","sticks":1}');
INSERT INTO "events" VALUES(19,14,1800000038.5,1,'{"type":"took","sticks":1}');
INSERT INTO "events" VALUES(19,15,1800000039.0,1,'{"type":"took","sticks":1}');
INSERT INTO "events" VALUES(19,16,1800000039.0,1,'{"type":"took","sticks":2}');
INSERT INTO "events" VALUES(20,0,1800000040.5,1,'{"type":"staged","sn":"Ada","token":"bNRsq9cniZJ_PKtAYerlCw","elo":1200,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(20,1,1800000040.5,1,'{"type":"configured","fen":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","notation":null,"control":{"base":1800.0,"increment":30.0,"arm":0.0}}');
INSERT INTO "events" VALUES(20,2,1800000040.5,1,'{"type":"opponent-seated","sn":"Bo","token":"eRAWbwOG0ZQNgU4uwEpZxA"}');
INSERT INTO "events" VALUES(20,3,1800000040.5,1,'{"type":"named","seat":"white","name":"Ada","player":4,"level":null}');
INSERT INTO "events" VALUES(20,4,1800000040.5,1,'{"type":"named","seat":"black","name":"Bo","player":5,"level":null}');
INSERT INTO "events" VALUES(20,5,1800000040.5,1,'{"type":"paired"}');
INSERT INTO "events" VALUES(20,6,1800000040.5,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000040.5}');
INSERT INTO "events" VALUES(20,7,1800000040.5,1,'{"type":"moved","uci":"f2f3","san":"f3","fen":"rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(20,8,1800000040.5,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000040.5}');
INSERT INTO "events" VALUES(20,9,1800000040.5,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(20,10,1800000040.5,1,'{"type":"timed","white":1830.0,"black":1800.0,"began":1800000040.5}');
INSERT INTO "events" VALUES(20,11,1800000040.5,1,'{"type":"moved","uci":"g2g4","san":"g4","fen":"rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"}');
INSERT INTO "events" VALUES(20,12,1800000040.5,1,'{"type":"timed","white":1830.0,"black":1830.0,"began":1800000040.5}');
INSERT INTO "events" VALUES(20,13,1800000040.5,1,'{"type":"moved","uci":"d8h4","san":"Qh4#","fen":"rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"}');
INSERT INTO "events" VALUES(20,14,1800000040.5,1,'{"type":"ended","ending":"checkmate","winner":"black"}');
INSERT INTO "events" VALUES(21,0,1800000041.5,1,'{"type":"staged","sn":"Bo","token":"yN_eq0xt1RRbazqLvbNW_w","elo":1200,"person":"white","nonce":null}');
INSERT INTO "events" VALUES(21,1,1800000041.5,1,'{"type":"configured","fen":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","notation":null,"control":{"base":1800.0,"increment":30.0,"arm":0.0}}');
INSERT INTO "events" VALUES(21,2,1800000041.5,1,'{"type":"opponent-seated","sn":"Ada","token":"GQTzRGtJPR2UZgsVtw6QMQ"}');
INSERT INTO "events" VALUES(21,3,1800000041.5,1,'{"type":"named","seat":"white","name":"Bo","player":5,"level":null}');
INSERT INTO "events" VALUES(21,4,1800000041.5,1,'{"type":"named","seat":"black","name":"Ada","player":4,"level":null}');
INSERT INTO "events" VALUES(21,5,1800000041.5,1,'{"type":"paired"}');
INSERT INTO "events" VALUES(21,6,1800000041.5,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000041.5}');
INSERT INTO "events" VALUES(21,7,1800000041.5,1,'{"type":"moved","uci":"f2f3","san":"f3","fen":"rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1"}');
INSERT INTO "events" VALUES(21,8,1800000041.5,1,'{"type":"timed","white":1800.0,"black":1800.0,"began":1800000041.5}');
INSERT INTO "events" VALUES(21,9,1800000041.5,1,'{"type":"moved","uci":"e7e5","san":"e5","fen":"rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"}');
INSERT INTO "events" VALUES(22,0,1800000042.5,2,'{"type":"opened","number":902513516,"public":false,"reserved":true}');
INSERT INTO "events" VALUES(22,1,1800000042.5,2,'{"type":"seated","seat":1,"token":"22-oJ0T3In76ggvcoNMKZ40gQ","address":"","used_token":true}');
INSERT INTO "events" VALUES(22,2,1800000042.5,2,'{"type":"named","seat":1,"name":"Ada","player":4}');
INSERT INTO "events" VALUES(22,3,1800000042.5,2,'{"type":"seated","seat":2,"token":"22-n0jsz4HCKt53I8oN2lGhaw","address":"","used_token":true}');
INSERT INTO "events" VALUES(22,4,1800000042.5,2,'{"type":"named","seat":2,"name":"Bo","player":5}');
INSERT INTO "events" VALUES(22,5,1800000042.5,2,'{"type":"seated","seat":3,"token":"22-chdkINEN_VSimyK9UMlymQ","address":"","used_token":true}');
INSERT INTO "events" VALUES(22,6,1800000042.5,2,'{"type":"named","seat":3,"name":"Cem","player":6}');
INSERT INTO "events" VALUES(22,7,1800000042.5,2,'{"type":"seated","seat":4,"token":"22-dKRx2Hb-E9gYeZ5srYdG0Q","address":"","used_token":true}');
INSERT INTO "events" VALUES(22,8,1800000042.5,2,'{"type":"named","seat":4,"name":"Dilâ","player":7}');
INSERT INTO "events" VALUES(22,9,1800000042.5,2,'{"type":"seated","seat":1,"token":"22-oJ0T3In76ggvcoNMKZ40gQ","address":"10.0.5.0","name":"Ada","used_token":true,"player":4}');
INSERT INTO "events" VALUES(22,10,1800000042.5,2,'{"type":"seated","seat":2,"token":"22-n0jsz4HCKt53I8oN2lGhaw","address":"10.0.5.1","name":"Bo","used_token":true,"player":5}');
INSERT INTO "events" VALUES(22,11,1800000042.5,2,'{"type":"seated","seat":3,"token":"22-chdkINEN_VSimyK9UMlymQ","address":"10.0.5.2","name":"Cem","used_token":true,"player":6}');
INSERT INTO "events" VALUES(22,12,1800000042.5,2,'{"type":"seated","seat":4,"token":"22-dKRx2Hb-E9gYeZ5srYdG0Q","address":"10.0.5.3","name":"Dilâ","used_token":true,"player":7}');
INSERT INTO "events" VALUES(22,13,1800000042.5,2,'{"type":"dealt","indicator":"yellow12","hands":[["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","red7"],["joker","blue7","red1","blue2","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2"],["blue6","yellow10","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12"],["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","red2","yellow1"]],"stock":["yellow11","yellow6","yellow8","black13","red9","red3","red11","blue8","blue7","red8","black4","black12","black6","red5","black5","blue10","black3","yellow5","red10","yellow7","red13","red12","yellow4","black13","black1","yellow10","blue1","red12","yellow6","yellow2","black5","yellow5","blue13","black1","black9","blue8","blue1","black10","yellow2","yellow4","black8","yellow9","blue9","blue10","black3","red5","black2","yellow11","blue3"]}');
INSERT INTO "events" VALUES(22,14,1800000043.5,2,'{"type":"drew","seat":1,"tile":"yellow11"}');
INSERT INTO "events" VALUES(22,15,1800000043.5,2,'{"type":"threw","seat":1,"tile":"red7","rack":["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","yellow11",null,null,null,null,null,null,null,null,null,null],"wins":true}');
INSERT INTO "events" VALUES(22,16,1800000043.5,2,'{"type":"won","seat":1,"points":2,"melds":[["black7","black8","black9","black10","black11"],["blue4","blue5","blue6"],["blue11","red11","yellow11"],["red1","red2","red3"]]}');
INSERT INTO "events" VALUES(23,0,1800000044.5,2,'{"type":"opened","number":547845489,"public":false,"reserved":true}');
INSERT INTO "events" VALUES(23,1,1800000044.5,2,'{"type":"seated","seat":1,"token":"23-Od8cVa1NhZQBljfsnskZTg","address":"","used_token":true}');
INSERT INTO "events" VALUES(23,2,1800000044.5,2,'{"type":"named","seat":1,"name":"Bo","player":5}');
INSERT INTO "events" VALUES(23,3,1800000044.5,2,'{"type":"seated","seat":2,"token":"23-fuLkCS4oKEC7Ky15Jzr_4g","address":"","used_token":true}');
INSERT INTO "events" VALUES(23,4,1800000044.5,2,'{"type":"named","seat":2,"name":"Cem","player":6}');
INSERT INTO "events" VALUES(23,5,1800000044.5,2,'{"type":"seated","seat":3,"token":"23-zj_waG5FbkBqoYzXhuxdRA","address":"","used_token":true}');
INSERT INTO "events" VALUES(23,6,1800000044.5,2,'{"type":"named","seat":3,"name":"Dilâ","player":7}');
INSERT INTO "events" VALUES(23,7,1800000044.5,2,'{"type":"seated","seat":4,"token":"23-L-Bq_9zTFSVDiD30h-KeFg","address":"","used_token":true}');
INSERT INTO "events" VALUES(23,8,1800000044.5,2,'{"type":"named","seat":4,"name":"Ada","player":4}');
INSERT INTO "events" VALUES(23,9,1800000044.5,2,'{"type":"seated","seat":4,"token":"23-L-Bq_9zTFSVDiD30h-KeFg","address":"10.0.5.0","name":"Ada","used_token":true,"player":4}');
INSERT INTO "events" VALUES(23,10,1800000044.5,2,'{"type":"seated","seat":1,"token":"23-Od8cVa1NhZQBljfsnskZTg","address":"10.0.5.1","name":"Bo","used_token":true,"player":5}');
INSERT INTO "events" VALUES(23,11,1800000044.5,2,'{"type":"seated","seat":2,"token":"23-fuLkCS4oKEC7Ky15Jzr_4g","address":"10.0.5.2","name":"Cem","used_token":true,"player":6}');
INSERT INTO "events" VALUES(23,12,1800000044.5,2,'{"type":"seated","seat":3,"token":"23-zj_waG5FbkBqoYzXhuxdRA","address":"10.0.5.3","name":"Dilâ","used_token":true,"player":7}');
INSERT INTO "events" VALUES(23,13,1800000044.5,2,'{"type":"dealt","indicator":"yellow12","hands":[["red1","red2","red3","blue4","blue5","blue6","black7","black8","black9","black10","red11","blue11","black11","red7"],["joker","blue7","red1","blue2","black12","blue9","red10","red4","black7","yellow3","red8","blue4","yellow13","blue2"],["blue6","yellow10","joker","black11","yellow1","blue11","red4","red6","yellow7","red7","blue5","red9","blue3","blue12"],["red13","blue12","yellow8","red6","yellow3","yellow12","black6","yellow9","yellow13","black4","black2","blue13","red2","yellow1"]],"stock":["yellow11","yellow6","yellow8","black13","red9","red3","red11","blue8","blue7","red8","black4","black12","black6","red5","black5","blue10","black3","yellow5","red10","yellow7","red13","red12","yellow4","black13","black1","yellow10","blue1","red12","yellow6","yellow2","black5","yellow5","blue13","black1","black9","blue8","blue1","black10","yellow2","yellow4","black8","yellow9","blue9","blue10","black3","red5","black2","yellow11","blue3"]}');
INSERT INTO "events" VALUES(23,14,1800000045.5,2,'{"type":"drew","seat":1,"tile":"yellow11"}');
INSERT INTO "events" VALUES(24,0,1800000045.5,1,'{"type":"started","cells":[0,1,2,5,6,10,14,18,19,22,23,24],"bots":[]}');
INSERT INTO "events" VALUES(24,1,1800000045.5,1,'{"type":"named","seat":"red","name":"Bo","player":5,"level":null}');
INSERT INTO "events" VALUES(24,2,1800000045.5,1,'{"type":"named","seat":"blue","name":"Ada","player":4,"level":null}');
INSERT INTO "events" VALUES(24,3,1800000045.5,1,'{"type":"terms","grace":60.0,"tournament":true}');
INSERT INTO "events" VALUES(24,4,1800000045.5,1,'{"type":"rolled","side":"red","die":4}');
INSERT INTO "events" VALUES(24,5,1800000046.5,1,'{"type":"moved","piece":3,"cell":11}');
INSERT INTO "events" VALUES(24,6,1800000046.5,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(24,7,1800000046.5,1,'{"type":"moved","piece":6,"cell":8}');
INSERT INTO "events" VALUES(24,8,1800000046.5,1,'{"type":"rolled","side":"red","die":1}');
INSERT INTO "events" VALUES(24,9,1800000046.5,1,'{"type":"moved","piece":0,"cell":6}');
INSERT INTO "events" VALUES(24,10,1800000046.5,1,'{"type":"rolled","side":"blue","die":1}');
INSERT INTO "events" VALUES(13,0,1800000047.1,1,'{"type":"began","tick":2010,"width":1,"height":1,"teams":["red","blue"],"like":null}');
INSERT INTO "events" VALUES(13,1,1800000047.1,1,'{"type":"streamed","frames":[[2010,"msz 1 1\nsgt 100\n"]]}');
INSERT INTO "events" VALUES(13,2,1800000047.1,1,'{"type":"streamed","frames":[[2010,"bct 0 0 1 1 1 1 1 1 1\n"]]}');
INSERT INTO "events" VALUES(13,3,1800000047.1,1,'{"type":"streamed","frames":[[2010,"tna red\ntna blue\n"]]}');
INSERT INTO "events" VALUES(13,4,1800000047.1,1,'{"type":"streamed","frames":[[2010,"enw 0 -1 0 0\neht 0\nenw 1 -1 0 0\neht 1\nenw 2 -1 0 0\neht 2\nenw 3 -1 0 0\neht 3\nenw 4 -1 0 0\neht 4\nenw 5 -1 0 0\neht 5\nenw 6 -1 0 0\neht 6\nenw 7 -1 0 0\neht 7\nenw 8 -1 0 0\neht 8\nenw 9 -1 0 0\neht 9\nenw 10 -1 0 0\neht 10\nenw 11 -1 0 0\neht 11\n"]]}');
INSERT INTO "events" VALUES(25,0,1800000047.5,1,'{"type":"started","cells":[0,1,2,5,6,10,14,18,19,22,23,24],"bots":[]}');
INSERT INTO "events" VALUES(25,1,1800000047.5,1,'{"type":"rolled","side":"red","die":3}');
INSERT INTO "events" VALUES(13,5,1800000048.1,1,'{"type":"streamed","frames":[[2010,"pnw #0 0 0 3 1 red\npin 0 0 0 9 0 0 0 0 0 0\nebo 3\n"],[2017,"ppo 0 0 0 3\n"]]}');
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
, participants TEXT, second_key TEXT, names TEXT);
INSERT INTO "matches" VALUES(1,'zappy','finished',1800000000.0,1800000017.0,9,'red won: red v blue on 1×1','red',NULL,NULL,NULL,'[{"seat":"red","name":"red","bot":false,"score":1,"player":null},{"seat":"blue","name":"blue","bot":false,"score":0,"player":null}]',NULL,'red
blue');
INSERT INTO "matches" VALUES(2,'chess','finished',1800000000.0,1800000001.0,4,'White against elo 800: Black won by resignation','black',NULL,NULL,NULL,'[{"seat":"white","name":"White","bot":false,"score":0,"player":null},{"seat":"black","name":"Bot","bot":true,"score":1,"player":null}]',NULL,'white
bot');
INSERT INTO "matches" VALUES(3,'chess','playing',1800000001.0,1800000001.0,3,'White against elo 800: move 2',NULL,NULL,'R2',1800086401.0,'[{"seat":"white","name":"White","bot":false,"score":null,"player":null},{"seat":"black","name":"Bot","bot":true,"score":null,"player":null}]',NULL,'white
bot');
INSERT INTO "matches" VALUES(4,'chess','waiting',1800000001.0,1800000001.0,1,'White against elo 800: move 1',NULL,NULL,'R3',1800001801.0,'[{"seat":"white","name":"White","bot":false,"score":null,"player":null},{"seat":"black","name":"Bot","bot":true,"score":null,"player":null}]',NULL,'white
bot');
INSERT INTO "matches" VALUES(5,'okey','finished',1800000002.0,1800000002.0,9,'Player 1 wins 2 points','player 1',NULL,NULL,NULL,'[{"seat":"1","name":"Ayşe","bot":false,"score":1,"player":null},{"seat":"2","name":"Player 2","bot":false,"score":0,"player":null},{"seat":"3","name":"Player 3","bot":false,"score":0,"player":null},{"seat":"4","name":"Player 4","bot":false,"score":0,"player":null}]',NULL,'ayşe
player 2
player 3
player 4');
INSERT INTO "matches" VALUES(6,'okey','playing',1800000002.0,1800000010.0,20,'Deal 2: Player 1 to play, 47 in the stock',NULL,NULL,'300019670',1800086410.0,'[{"seat":"1","name":"Player 1","bot":false,"score":null,"player":null},{"seat":"2","name":"Bot","bot":true,"score":null,"player":null},{"seat":"3","name":"Bot","bot":true,"score":null,"player":null},{"seat":"4","name":"Bot","bot":true,"score":null,"player":null}]',NULL,'player 1
bot
bot
bot');
INSERT INTO "matches" VALUES(7,'okey','playing',1800000014.0,1800000014.0,7,'Player 1 to play, 48 in the stock',NULL,NULL,'286607518',1800086414.0,'[{"seat":"1","name":"Player 1","bot":false,"score":null,"player":null},{"seat":"2","name":"Bot","bot":true,"score":null,"player":null},{"seat":"3","name":"Bot","bot":true,"score":null,"player":null},{"seat":"4","name":"Bot","bot":true,"score":null,"player":null}]',NULL,'player 1
bot
bot
bot');
INSERT INTO "matches" VALUES(8,'okey','waiting',1800000014.0,1800000014.0,3,'2 of 4 seats taken',NULL,NULL,'811671836',1800086414.0,'[{"seat":"1","name":"Player 1","bot":false,"score":null,"player":null},{"seat":"2","name":"Player 2","bot":false,"score":null,"player":null}]',NULL,'player 1
player 2');
INSERT INTO "matches" VALUES(9,'einstein','finished',1800000014.0,1800000014.0,19,'Blue won by reaching its goal','blue',NULL,NULL,NULL,'[{"seat":"red","name":"Zoë","bot":false,"score":0,"player":null},{"seat":"blue","name":"Blue","bot":false,"score":1,"player":null}]',NULL,'zoë
blue');
INSERT INTO "matches" VALUES(10,'nim','finished',1800000014.0,1800000014.0,9,'Player 1 won','player 1',NULL,NULL,NULL,'[{"seat":"1","name":"Player 1","bot":false,"score":1,"player":null},{"seat":"2","name":"Player 2","bot":false,"score":0,"player":null}]',NULL,'player 1
player 2');
INSERT INTO "matches" VALUES(11,'nim','playing',1800000014.0,1800000014.0,6,'Player 1 to move',NULL,NULL,'e9c758c0cd3c7f4e',1800086414.0,'[{"seat":"1","name":"Player 1","bot":false,"score":null,"player":null},{"seat":"2","name":"Player 2","bot":false,"score":null,"player":null}]',NULL,'player 1
player 2');
INSERT INTO "matches" VALUES(12,'nim','waiting',1800000014.0,1800000014.0,2,'1 of 2 seats taken',NULL,NULL,'e5ab69f406df1e22',1800086414.0,'[{"seat":"1","name":"Player 1","bot":false,"score":null,"player":null}]',NULL,'player 1');
INSERT INTO "matches" VALUES(13,'zappy','playing',1800000027.0,1800000048.1,6,'red v blue on 1×1',NULL,NULL,NULL,NULL,'[{"seat":"red","name":"red","bot":false,"score":null,"player":null},{"seat":"blue","name":"blue","bot":false,"score":null,"player":null}]',NULL,'red
blue');
INSERT INTO "matches" VALUES(14,'chess','finished',1800000029.0,1800000029.0,15,'Two people: Black won by checkmate','black',NULL,NULL,NULL,'[{"seat":"white","name":"Ada","bot":false,"score":0,"player":4},{"seat":"black","name":"Bo","bot":false,"score":1,"player":5}]',NULL,'ada
bo');
INSERT INTO "matches" VALUES(15,'chess','finished',1800000030.0,1800000030.0,15,'Two people: Black won by checkmate','black',NULL,NULL,NULL,'[{"seat":"white","name":"Cem","bot":false,"score":0,"player":6},{"seat":"black","name":"Ada","bot":false,"score":1,"player":4}]',NULL,'cem
ada');
INSERT INTO "matches" VALUES(16,'chess','finished',1800000031.0,1800000031.0,15,'Two people: Black won by checkmate','black',NULL,NULL,NULL,'[{"seat":"white","name":"Bo","bot":false,"score":0,"player":5},{"seat":"black","name":"Cem","bot":false,"score":1,"player":6}]',NULL,'bo
cem');
INSERT INTO "matches" VALUES(17,'einstein','finished',1800000032.0,1800000033.0,43,'Red won by reaching its goal','red',NULL,NULL,NULL,'[{"seat":"red","name":"Ada","bot":false,"score":1,"player":4},{"seat":"blue","name":"Bo","bot":false,"score":0,"player":5}]',NULL,'ada
bo');
INSERT INTO "matches" VALUES(18,'okey','finished',1800000035.0,1800000036.0,17,'Player 1 wins 2 points','player 1',NULL,NULL,NULL,'[{"seat":"1","name":"Ada","bot":false,"score":1,"player":4},{"seat":"2","name":"Bo","bot":false,"score":0,"player":5},{"seat":"3","name":"Cem","bot":false,"score":0,"player":6},{"seat":"4","name":"Dilâ","bot":false,"score":0,"player":7}]',NULL,'ada
bo
cem
dilâ');
INSERT INTO "matches" VALUES(19,'nim','finished',1800000037.0,1800000039.0,17,'Player 1 won','player 1',NULL,NULL,NULL,'[{"seat":"1","name":"House","bot":true,"score":1,"player":3},{"seat":"2","name":"Eli","bot":false,"score":0,"player":8}]',NULL,'house
eli');
INSERT INTO "matches" VALUES(20,'chess','finished',1800000040.5,1800000040.5,15,'Two people: Black won by checkmate','black',NULL,NULL,NULL,'[{"seat":"white","name":"Ada","bot":false,"score":0,"player":4},{"seat":"black","name":"Bo","bot":false,"score":1,"player":5}]',NULL,'ada
bo');
INSERT INTO "matches" VALUES(21,'chess','playing',1800000041.5,1800000041.5,10,'Two people: move 2',NULL,NULL,'Bo',1800086441.5,'[{"seat":"white","name":"Bo","bot":false,"score":null,"player":5},{"seat":"black","name":"Ada","bot":false,"score":null,"player":4}]','Ada','bo
ada');
INSERT INTO "matches" VALUES(22,'okey','finished',1800000042.5,1800000043.5,17,'Player 1 wins 2 points','player 1',NULL,NULL,NULL,'[{"seat":"1","name":"Ada","bot":false,"score":1,"player":4},{"seat":"2","name":"Bo","bot":false,"score":0,"player":5},{"seat":"3","name":"Cem","bot":false,"score":0,"player":6},{"seat":"4","name":"Dilâ","bot":false,"score":0,"player":7}]',NULL,'ada
bo
cem
dilâ');
INSERT INTO "matches" VALUES(23,'okey','playing',1800000044.5,1800000045.5,15,'Player 1 to play, 48 in the stock',NULL,NULL,'547845489',1800086445.5,'[{"seat":"1","name":"Bo","bot":false,"score":null,"player":5},{"seat":"2","name":"Cem","bot":false,"score":null,"player":6},{"seat":"3","name":"Dilâ","bot":false,"score":null,"player":7},{"seat":"4","name":"Ada","bot":false,"score":null,"player":4}]',NULL,'bo
cem
dilâ
ada');
INSERT INTO "matches" VALUES(24,'einstein','playing',1800000045.5,1800000046.5,11,'Move 4',NULL,NULL,'player 5',1800003706.5,'[{"seat":"red","name":"Bo","bot":false,"score":null,"player":5},{"seat":"blue","name":"Ada","bot":false,"score":null,"player":4}]','player 4','bo
ada');
INSERT INTO "matches" VALUES(25,'einstein','playing',1800000047.5,1800000047.5,2,'Move 1',NULL,NULL,NULL,NULL,'[{"seat":"red","name":"Red","bot":false,"score":null,"player":null},{"seat":"blue","name":"Blue","bot":false,"score":null,"player":null}]',NULL,'red
blue');
CREATE TABLE probe (padding BLOB);
CREATE TABLE pruning (match_id INTEGER PRIMARY KEY);
CREATE TABLE tournament_events (number INTEGER PRIMARY KEY, body NOT NULL);
INSERT INTO "tournament_events" VALUES(0,'{"type":"salted","salt":"27f5198453fdd14bde02d6e128e83c4f"}');
INSERT INTO "tournament_events" VALUES(1,'{"type":"registered","player":1,"name":"Idle","level":null,"address":"10.0.9.9","key_hash":null}');
INSERT INTO "tournament_events" VALUES(2,'{"type":"registered","player":2,"name":"Gone","level":null,"address":null,"key_hash":"a3bf9f91a916382bb2175fe28c9e72296ff5d6d152beb33c5bcafb178d42a66c"}');
INSERT INTO "tournament_events" VALUES(3,'{"type":"registered","player":3,"name":"House","level":"easy","address":null,"key_hash":null}');
INSERT INTO "tournament_events" VALUES(4,'{"type":"registered","player":2,"name":"Gone","level":null,"address":null,"key_hash":null}');
INSERT INTO "tournament_events" VALUES(5,'{"type":"registered","player":4,"name":"Ada","level":null,"address":null,"key_hash":"188cc69f4532fef72ea70bd29e7b87017b5fc73ea0881326d1614860d276a132"}');
INSERT INTO "tournament_events" VALUES(6,'{"type":"registered","player":5,"name":"Bo","level":null,"address":null,"key_hash":"13112dd793da132f79aa6334a1465d382fb2a72d415d44ca6e742bf17412d1c4"}');
INSERT INTO "tournament_events" VALUES(7,'{"type":"registered","player":6,"name":"Cem","level":null,"address":null,"key_hash":"a01459e2178fbe1aa3e59949a3ec3a28c04f1d2bd467641ae5a8f9090352a26e"}');
INSERT INTO "tournament_events" VALUES(8,'{"type":"created","tournament":1,"title":"Tournament 1","kind":"chess","seats":["white","black"],"format":"round-robin","rounds":3,"games":1,"entrants":[4,5,6]}');
INSERT INTO "tournament_events" VALUES(9,'{"type":"paired","tournament":1,"tables":[[5,6]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(10,'{"type":"paired","tournament":1,"tables":[[6,4]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(11,'{"type":"paired","tournament":1,"tables":[[4,5]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(12,'{"type":"began","tournament":1,"game":3,"match":14}');
INSERT INTO "tournament_events" VALUES(13,'{"type":"played","match":14,"kind":"chess","players":[4,5],"levels":[null,null],"scores":[0,1]}');
INSERT INTO "tournament_events" VALUES(14,'{"type":"began","tournament":1,"game":2,"match":15}');
INSERT INTO "tournament_events" VALUES(15,'{"type":"played","match":15,"kind":"chess","players":[6,4],"levels":[null,null],"scores":[0,1]}');
INSERT INTO "tournament_events" VALUES(16,'{"type":"began","tournament":1,"game":1,"match":16}');
INSERT INTO "tournament_events" VALUES(17,'{"type":"played","match":16,"kind":"chess","players":[5,6],"levels":[null,null],"scores":[0,1]}');
INSERT INTO "tournament_events" VALUES(18,'{"type":"corrected","tournament":1,"game":1,"scores":[0.5,0.5]}');
INSERT INTO "tournament_events" VALUES(19,'{"type":"created","tournament":2,"title":"Tournament 2","kind":"einstein","seats":["red","blue"],"format":"swiss","rounds":2,"games":1,"entrants":[4,5,6]}');
INSERT INTO "tournament_events" VALUES(20,'{"type":"paired","tournament":2,"tables":[[4,5]],"byes":[6]}');
INSERT INTO "tournament_events" VALUES(21,'{"type":"began","tournament":2,"game":1,"match":17}');
INSERT INTO "tournament_events" VALUES(22,'{"type":"played","match":17,"kind":"einstein","players":[4,5],"levels":[null,null],"scores":[1,0]}');
INSERT INTO "tournament_events" VALUES(23,'{"type":"paired","tournament":2,"tables":[[6,4]],"byes":[5]}');
INSERT INTO "tournament_events" VALUES(24,'{"type":"withdrew","tournament":2,"player":6}');
INSERT INTO "tournament_events" VALUES(25,'{"type":"registered","player":7,"name":"Dilâ","level":null,"address":null,"key_hash":"416c650789ae32a4dec49f0db754651863f3c28709a78842d27281f1e58f5134"}');
INSERT INTO "tournament_events" VALUES(26,'{"type":"created","tournament":3,"title":"Tournament 3","kind":"okey","seats":["1","2","3","4"],"format":"round-robin","rounds":1,"games":1,"entrants":[4,5,6,7]}');
INSERT INTO "tournament_events" VALUES(27,'{"type":"paired","tournament":3,"tables":[[4,5,6,7]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(28,'{"type":"began","tournament":3,"game":1,"match":18}');
INSERT INTO "tournament_events" VALUES(29,'{"type":"played","match":18,"kind":"okey","players":[4,5,6,7],"levels":[null,null,null,null],"scores":[1,0,0,0]}');
INSERT INTO "tournament_events" VALUES(30,'{"type":"registered","player":8,"name":"Eli","level":null,"address":"10.0.6.1","key_hash":null}');
INSERT INTO "tournament_events" VALUES(31,'{"type":"created","tournament":4,"title":"Tournament 4","kind":"nim","seats":["1","2"],"format":"round-robin","rounds":1,"games":2,"entrants":[8,3]}');
INSERT INTO "tournament_events" VALUES(32,'{"type":"paired","tournament":4,"tables":[[3,8],[8,3]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(33,'{"type":"began","tournament":4,"game":1,"match":19}');
INSERT INTO "tournament_events" VALUES(34,'{"type":"played","match":19,"kind":"nim","players":[3,8],"levels":["easy",null],"scores":[1,0]}');
INSERT INTO "tournament_events" VALUES(35,'{"type":"paused","tournament":4,"paused":true}');
INSERT INTO "tournament_events" VALUES(36,'{"type":"created","tournament":5,"title":"Tournament 5","kind":"chess","seats":["white","black"],"format":"swiss","rounds":1,"games":2,"entrants":[4,5]}');
INSERT INTO "tournament_events" VALUES(37,'{"type":"paired","tournament":5,"tables":[[4,5],[5,4]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(38,'{"type":"began","tournament":5,"game":1,"match":20}');
INSERT INTO "tournament_events" VALUES(39,'{"type":"played","match":20,"kind":"chess","players":[4,5],"levels":[null,null],"scores":[0,1]}');
INSERT INTO "tournament_events" VALUES(40,'{"type":"began","tournament":5,"game":2,"match":21}');
INSERT INTO "tournament_events" VALUES(41,'{"type":"created","tournament":6,"title":"Tournament 6","kind":"okey","seats":["1","2","3","4"],"format":"round-robin","rounds":1,"games":2,"entrants":[4,5,6,7]}');
INSERT INTO "tournament_events" VALUES(42,'{"type":"paired","tournament":6,"tables":[[4,5,6,7],[5,6,7,4]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(43,'{"type":"began","tournament":6,"game":1,"match":22}');
INSERT INTO "tournament_events" VALUES(44,'{"type":"played","match":22,"kind":"okey","players":[4,5,6,7],"levels":[null,null,null,null],"scores":[1,0,0,0]}');
INSERT INTO "tournament_events" VALUES(45,'{"type":"began","tournament":6,"game":2,"match":23}');
INSERT INTO "tournament_events" VALUES(46,'{"type":"created","tournament":7,"title":"Tournament 7","kind":"einstein","seats":["red","blue"],"format":"round-robin","rounds":1,"games":1,"entrants":[4,5]}');
INSERT INTO "tournament_events" VALUES(47,'{"type":"paired","tournament":7,"tables":[[5,4]],"byes":[]}');
INSERT INTO "tournament_events" VALUES(48,'{"type":"began","tournament":7,"game":1,"match":24}');
CREATE INDEX matches_by_kind ON matches (kind);
CREATE INDEX matches_by_phase ON matches (phase);
CREATE INDEX matches_by_kind_and_phase ON matches (kind, phase);
CREATE INDEX matches_by_key ON matches (kind, key) WHERE key IS NOT NULL;
CREATE INDEX matches_by_second_key ON matches (kind, second_key) WHERE second_key IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('matches',1000);
COMMIT;
