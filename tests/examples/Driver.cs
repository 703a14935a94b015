// Works an OkeyClient as a Unity game would: a command from standard input, or none, and a
// Poll(), in each frame. Prints a line for each event.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using Boardsvc.Okey;

static class Driver
{
    static OkeyClient client;
    static Thread mainThread;
    static bool playsByItself;

    static void Main(string[] arguments)
    {
        mainThread = Thread.CurrentThread;
        mainThread.CurrentCulture = new CultureInfo("tr-TR");
        client = arguments[0].StartsWith("ws")
            ? new OkeyClient(new WebSocketLink(arguments[0]))
            : new OkeyClient(arguments[0], int.Parse(arguments[1]), tls: arguments.Contains("tls"));
        Listen();
        var commands = new BlockingCollection<string>();
        new Thread(() =>
        {
            for (string line; (line = Console.ReadLine()) != null;) commands.Add(line);
            commands.CompleteAdding();
        }).Start();
        while (!commands.IsCompleted)
        {
            string command;
            if (commands.TryTake(out command, 10)) Obey(command.Split(' '));
            client.Poll();
        }
        client.Dispose();
    }

    static void Listen()
    {
        client.Connected += () => Say("connected");
        client.Disconnected += reason => Say("outage", reason);
        client.Seated += () => Say("seated", client.GameId, client.Seat, client.Token);
        client.SeatLost += refusal => Say("lost", refusal.Code);
        client.Refused += refusal => Say("refused", refusal.Code, refusal.Reason);
        client.GameStarted += () => Say("started", Name(client.Indicator), Name(client.Okey));
        client.PlayerJoined += player => Say("joined", player);
        client.PlayerLeft += player => Say("left", player);
        client.PlayerDrew += player => Say("drew", player);
        client.PlayerTook += (player, tile) => Say("took", player, Name(tile));
        client.PlayerThrew += (player, tile) => Say("threw", player, Name(tile));
        client.PlayerShowed += player => Say("showed", player, Join(client.Scores));
        client.PlayerQuit += player => Say("quit", player);
        client.PlayerSaid += (player, text) => Say("said", player, text);
        client.PlayerWantsRematch += player => Say("rematch", player);
        client.RoomsListed += rooms =>
            Say("rooms", Join(rooms.Select(room => room.Points + ":" + Names(room))));
        client.StateReceived += state =>
            Say("state", state.Turn, state.Stock, Join(state.Piles.Select(pile => pile.Count)));
        client.GameEnded += end =>
        {
            Say("ended", end.Winner, end.Points, end.Melds.Sum(meld => meld.Length));
            Say("sheet", client.Deal, Join(client.Scores), end.GameOver, Join(end.Winners));
        };
        client.TurnStarted += turn =>
        {
            Say("turn", Name(turn.Discard), turn.Stock, Rack());
            if (!playsByItself) return;
            if (turn.Discard.Number > 10) client.Take();
            else client.Draw();
        };
        client.PickedUp += tile =>
        {
            Say("got", Name(tile), Rack());
            if (playsByItself) client.Throw(Array.FindIndex(client.Rack, each => !each.IsEmpty));
        };
    }

    static void Obey(string[] words)
    {
        switch (words[0])
        {
            case "create": client.Create(int.Parse(words[1])); break;
            case "random": client.JoinRandom(); break;
            case "name": client.Name = words[1]; break;
            case "declare": client.Declare = true; break;
            case "match":
                var points = int.Parse(words[1]);
                client.JoinRandom(new Room { Points = points, Partners = true, TurnSeconds = 900 });
                break;
            case "sit": client.JoinAt(int.Parse(words[1]), int.Parse(words[2])); break;
            case "list": client.ListRooms(); break;
            case "show": client.Show(); break;
            case "state": client.RequestState(); break;
            case "chat": client.Chat(words[1]); break;
            case "start": client.Start(); break;
            case "remove": client.Remove(int.Parse(words[1])); break;
            case "key": client.PlayerKey = words[1]; break;
            case "rematch": client.Rematch(); break;
            case "leave": client.Leave(); break;
            case "table": Say("table", Names(client.Room), client.SecondsLeft > 600); break;
            case "finish": client.Throw(int.Parse(words[1]), finish: true); break;
            case "join": client.Join(int.Parse(words[1]), words.ElementAtOrDefault(2)); break;
            case "draw": client.Draw(); break;
            case "take": client.Take(); break;
            case "throw": client.Throw(int.Parse(words[1])); break;
            case "reverse": Array.Reverse(client.Rack); break;
            case "reconnect": client.Reconnect(); break;
            case "dispose": client.Dispose(); break;
            case "auto": playsByItself = true; break;
            default: throw new ArgumentException(words[0]);
        }
    }

    static string Join<T>(IEnumerable<T> items) => string.Join(",", items);

    static string Names(Room room) => string.Join("/", room.Players.Select(player => player.Name));

    static string Rack() => string.Join(",", client.Rack.Select(Name));

    static string Name(Tile tile) =>
        tile.IsEmpty ? "-"
        : tile.Color == TileColor.Joker ? "joker"
        : tile.Color.ToString().ToLowerInvariant() + tile.Number;

    static void Say(params object[] parts)
    {
        if (Thread.CurrentThread != mainThread) Environment.FailFast("Not the main thread.");
        Console.WriteLine(string.Join(" ", parts));
    }
}
