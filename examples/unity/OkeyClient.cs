// An Okey client for Unity, or any other C# program. Copy this file into Assets.
//
// Over TCP, a background thread connects, and cuts what arrives into messages. All else happens
// inside Poll(), so call that and every other member from one thread: in Unity, the main one.
// A WebGL build needs OkeyWebSocket.cs and OkeyWebSocket.jslib as well.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Text;
using System.Threading;

namespace Boardsvc.Okey
{
    public enum TileColor { Empty, Black, Blue, Red, Yellow, Joker }

    /// <summary>The default value is an empty slot. A Joker is a false joker.</summary>
    public struct Tile : IEquatable<Tile>
    {
        public readonly TileColor Color;
        public readonly int Number;

        public Tile(TileColor color, int number)
        {
            Color = color;
            Number = number;
        }

        public bool IsEmpty => Color == TileColor.Empty;

        public bool Equals(Tile other) => Color == other.Color && Number == other.Number;
        public override bool Equals(object other) => other is Tile && Equals((Tile)other);
        public override int GetHashCode() => (int)Color * 16 + Number;
        public static bool operator ==(Tile a, Tile b) => a.Equals(b);
        public static bool operator !=(Tile a, Tile b) => !a.Equals(b);
        public override string ToString() => Color + " " + Number;
    }

    public sealed class Turn
    {
        /// <summary>What Take() would get. It is empty on the game's first turn.</summary>
        public Tile Discard;
        public int Stock;
    }

    public sealed class Ending
    {
        /// <summary>A seat, or 0 if nobody won.</summary>
        public int Winner;
        public int Points;
        public Tile[][] Melds;
        public string Text;
        /// <summary>False if another deal follows.</summary>
        public bool GameOver;
        /// <summary>The seats that won the whole game, once it is over.</summary>
        public int[] Winners;
    }

    public sealed class TablePlayer
    {
        /// <summary>Empty if the seat is free.</summary>
        public string Name;
        public bool IsBot;
    }

    /// <summary>What a room plays. With no Points, that is a single deal.</summary>
    public sealed class Room
    {
        public int Points;
        public bool Partners;
        public int TurnSeconds;
        /// <summary>By seat, from index 0. Empty at a table where nobody gave a name.</summary>
        public TablePlayer[] Players = new TablePlayer[0];
    }

    public sealed class Pile
    {
        public int Count;
        /// <summary>Up to five, the newest last.</summary>
        public Tile[] Top;
    }

    public sealed class TableState
    {
        /// <summary>The seat to play, or 0.</summary>
        public int Turn;
        public int Stock;
        /// <summary>The seat that showed the gösterge in this deal, or 0.</summary>
        public int ShownBy;
        public Pile[] Piles;
    }

    public sealed class Refusal
    {
        public string Code;
        public string Reason;

        public override string ToString() => Code + ": " + Reason;
    }

    public sealed class OkeyClient : IDisposable
    {
        public const int RowLength = 12;

        const int RetryAfterMs = 1000;

        /// <summary>You have a seat, or have it back. GameId, Seat and Token are set.</summary>
        public event Action Seated;
        /// <summary>At each deal, and after each rejoin. Rack, Indicator and Okey are set.</summary>
        public event Action GameStarted;
        /// <summary>Answer with Draw() or Take().</summary>
        public event Action<Turn> TurnStarted;
        /// <summary>You got this tile, which is now in Rack. Answer with Throw().</summary>
        public event Action<Tile> PickedUp;
        public event Action<int> PlayerJoined;
        public event Action<int> PlayerLeft;
        public event Action<int> PlayerDrew;
        public event Action<int, Tile> PlayerTook;
        public event Action<int, Tile> PlayerThrew;
        /// <summary>The gösterge. Scores is up to date.</summary>
        public event Action<int> PlayerShowed;
        /// <summary>A player, perhaps you, gave up the seat for good.</summary>
        public event Action<int> PlayerQuit;
        public event Action<int, string> PlayerSaid;
        public event Action<int> PlayerWantsRematch;
        public event Action<Room[]> RoomsListed;
        public event Action<TableState> StateReceived;
        /// <summary>At the end of each deal.</summary>
        public event Action<Ending> GameEnded;
        /// <summary>A request changed nothing. The prompt that it answered is still open.</summary>
        public event Action<Refusal> Refused;
        public event Action Connected;
        /// <summary>Once for each outage. The client keeps trying, and rejoins by itself.</summary>
        public event Action<string> Disconnected;
        /// <summary>The room has closed, the host removed you, or another device has your seat.</summary>
        public event Action<Refusal> SeatLost;

        /// <summary>Two rows of slots, one after the other. Rearrange it as you like.</summary>
        public readonly Tile[] Rack = new Tile[2 * RowLength];

        // Set these three before you enter a room.

        /// <summary>Up to 32 characters, which the others see.</summary>
        public string Name { get; set; }
        /// <summary>You win only by Throw(slot, finish: true).</summary>
        public bool Declare { get; set; }
        /// <summary>From the organiser of a tournament.</summary>
        public string PlayerKey { get; set; }

        public int GameId { get; private set; }
        public int Seat { get; private set; }
        /// <summary>Save it with GameId, to Join() again after the app was closed.</summary>
        public string Token { get; private set; }
        public Tile Indicator { get; private set; }
        public Tile Okey { get; private set; }
        public bool IsConnected { get; private set; }
        public Room Room { get; private set; } = new Room();
        /// <summary>In a match, from 1.</summary>
        public int Deal { get; private set; }
        /// <summary>In a match, by seat, from index 0.</summary>
        public int[] Scores { get; private set; } = new int[0];
        /// <summary>Of your turn, for a countdown. It is 0 if the server gave no time.</summary>
        public double SecondsLeft => Math.Max(seconds - sincePrompt.Elapsed.TotalSeconds, 0);

        readonly Link link;
        readonly Stopwatch sinceFailure = new Stopwatch();
        readonly Stopwatch sincePrompt = new Stopwatch();
        int seconds;
        bool listing;       // these two requests wait for a connection too
        bool leaving;
        string entry;       // the room request that has no answer yet
        string lastRequest;
        int thrownSlot;
        bool disposed;

        /// <summary>With tls, the device must trust the server's certificate for that name.</summary>
        public OkeyClient(string host, int port = 7975, bool tls = false)
            : this(new TcpLink(host, port, tls)) { }

        /// <summary>For a WebSocketLink.</summary>
        public OkeyClient(Link link)
        {
            this.link = link;
        }

        /// <summary>Raises the events for all that has arrived. Call it once a frame.</summary>
        public void Poll()
        {
            Link.News news;
            while (!disposed && link.TryTake(out news))
            {
                if (news.Message != null) Hear(news.Message);
                else if (news.Closed != null) OnClosed(news.Closed);
                else OnOpened();
            }
            if (sinceFailure.ElapsedMilliseconds >= RetryAfterMs) Send(lastRequest);
        }

        // These may be called at any time: the request waits for a connection.

        public void Create(int bots = 0) => Create(new Room(), bots);

        public void Create(Room room, int bots = 0) =>
            Enter(Request("room", "create", Key("bots", bots) + Choices(room) + Wishes()));

        public void JoinRandom() => JoinRandom(new Room());

        /// <summary>Joins strangers who chose the same, such as a room of RoomsListed.</summary>
        public void JoinRandom(Room room) =>
            Enter(Request("room", "random", Choices(room) + Wishes()));

        public void Join(int gameId, string token = null) => Enter(JoinRequest(gameId, token));

        /// <summary>Partners sit at 1 and 3, and at 2 and 4.</summary>
        public void JoinAt(int gameId, int seat) => Enter(JoinRequest(gameId, null, seat));

        public void ListRooms()
        {
            listing = true;
            Send(Request("room", "list", ""));
        }

        /// <summary>A bot takes your seat. PlayerQuit follows, and then you are free.</summary>
        public void Leave()
        {
            leaving = Token != null || entry != null;
            if (entry == null) Send(Request("room", "leave", ""));
        }

        // The rest do nothing without a connection: the prompt comes again after the rejoin.

        public void Draw() => Play("draw", "");

        public void Take() => Play("take", "");

        /// <summary>The tile leaves Rack when the server agrees, just before PlayerThrew.</summary>
        public void Throw(int slot) => Throw(slot, false);

        /// <summary>With finish, it declares a win, and is refused if that is none.</summary>
        public void Throw(int slot, bool finish)
        {
            if (Rack[slot].IsEmpty) throw new ArgumentException("The slot is empty.", nameof(slot));
            thrownSlot = slot;
            var kept = Rack.Select((tile, i) => Write(i == slot ? default(Tile) : tile)).ToArray();
            var top = string.Join(",", kept, 0, RowLength);
            var bottom = string.Join(",", kept, RowLength, RowLength);
            Play("throw", ",\"hand\":[[" + top + "],[" + bottom + "]]" + Key("finish", finish));
        }

        /// <summary>The gösterge: Rack holds Indicator, and you have yet to draw or take.</summary>
        public void Show() => Play("show", "");

        public void RequestState() => Play("state", "");

        /// <summary>Up to 200 characters.</summary>
        public void Chat(string text) => Send(Request("room", "chat", Key("text", text)));

        /// <summary>For a private room's host: bots take the empty seats, and it is dealt.</summary>
        public void Start() => Send(Request("room", "start", ""));

        /// <summary>For the host, before the deal. PlayerQuit follows.</summary>
        public void Remove(int seat) => Send(Request("room", "remove", Key("seat", seat)));

        /// <summary>After the end. Seated follows once everyone at the table has asked.</summary>
        public void Rematch() => Send(Request("room", "rematch", ""));

        /// <summary>Connects afresh. Before the deal, that may cost you the seat.</summary>
        public void Reconnect() => link.Reconnect();

        public void Dispose()
        {
            disposed = true;
            IsConnected = false;
            link.Stop();
        }

        void OnOpened()
        {
            IsConnected = true;
            if (Token != null) entry = JoinRequest(GameId, Token);
            if (listing) ListRooms();
            if (entry != null) Send(entry);
            Connected?.Invoke();
        }

        void OnClosed(string reason)
        {
            IsConnected = false;
            sinceFailure.Reset();
            Disconnected?.Invoke(reason);
        }

        void Hear(Fields message)
        {
            message = message.Object("msg") ?? message;  // --okey-broadcasts wrapped
            if (message.Has("players")) Room.Players = ReadPlayers(message);
            if (message.Has("scores")) Scores = ReadNumbers(message["scores"]);
            if (message.Has("deal")) Deal = message.Number("deal");
            if (message.Number("reply") == 1 && message.Has("action"))
            {
                seconds = message.Number("seconds");
                sincePrompt.Restart();
            }
            if (message.Has("error")) HearError(message);
            else if (message.Has("get")) HearPickup(message);
            else if (message.Has("action")) HearAction(message);
            else if (message.Has("player_id")) HearSeat(message);
            else HearNotice(message);
        }

        void HearSeat(Fields message)
        {
            entry = null;
            if (GameId != message.Number("game_id"))
            {
                Deal = 0;
                Scores = new int[0];
            }
            GameId = message.Number("game_id");
            Seat = message.Number("player_id");
            Token = message.Text("token");
            Room = ReadRoom(message);
            if (leaving) Leave();
            // The server keeps a seat past the first deal only if its client has shown that it
            // knows of matches.
            else if (Room.Points > 0 && string.IsNullOrWhiteSpace(Name)) RequestState();
            Seated?.Invoke();
        }

        void HearNotice(Fields message)
        {
            var text = message.Text("msg") ?? "";
            var words = text.Split(' ');
            int player;
            if (text == "Game Start")
            {
                ReadOwnTiles(message);
                GameStarted?.Invoke();
            }
            else if (words.Length > 2 && words[0] == "Player" && int.TryParse(words[1], out player))
            {
                if (words[2] == "join") PlayerJoined?.Invoke(player);
                if (words[2] == "disconnected.") PlayerLeft?.Invoke(player);
            }
        }

        void HearPickup(Fields message)
        {
            var tile = ReadTile(message["get"]);
            Rack[Array.IndexOf(Rack, default(Tile))] = tile;
            PickedUp?.Invoke(tile);
        }

        void HearAction(Fields message)
        {
            var player = message.Number("player");
            switch (message.Text("action"))
            {
                case "get":
                    ReadOwnTiles(message);
                    TurnStarted?.Invoke(ReadTurn(message));
                    break;
                case "throw":
                    var thrown = ReadTile(message["thrown"]);
                    if (player == Seat) RemoveFromRack(thrown);
                    if (player == Seat) seconds = 0;
                    PlayerThrew?.Invoke(player, thrown);
                    break;
                case "draw":
                    PlayerDrew?.Invoke(player);
                    break;
                case "take":
                    PlayerTook?.Invoke(player, ReadTile(message["taken"]));
                    break;
                case "show":
                    PlayerShowed?.Invoke(player);
                    break;
                case "chat":
                    PlayerSaid?.Invoke(player, message.Text("text"));
                    break;
                case "rematch":
                    PlayerWantsRematch?.Invoke(player);
                    break;
                case "leave":
                    if (player == Seat) ForgetSeat();
                    PlayerQuit?.Invoke(player);
                    break;
                case "list":
                    listing = false;
                    RoomsListed?.Invoke(Objects(message["rooms"]).Select(ReadRoom).ToArray());
                    break;
                case "state":
                    StateReceived?.Invoke(ReadState(message));
                    break;
                case "end":
                    var ending = ReadEnding(message);
                    if (ending.GameOver) ForgetSeat();
                    GameEnded?.Invoke(ending);
                    break;
            }
        }

        void HearError(Fields message)
        {
            var reason = message.Text("hint") ?? message.Text("error");
            var refusal = new Refusal { Code = message.Text("code"), Reason = reason };
            switch (refusal.Code)
            {
                case "journal-failure":  // the server cannot save just now
                case "node-unreachable":
                    sinceFailure.Restart();
                    return;
                case "shutdown":
                case "idle":
                case "moved":
                    return;  // the server hangs up next
                case "server-full":
                case "address-full":
                    if (Token != null) return;  // the same, and the seat is still ours
                    break;
            }
            var rejoinFailed = entry != null && Token != null;
            entry = null;
            if (rejoinFailed || refusal.Code == "replaced" || refusal.Code == "removed")
            {
                ForgetSeat();
                SeatLost?.Invoke(refusal);
            }
            else
            {
                leaving = false;
                Refused?.Invoke(refusal);
            }
        }

        void ForgetSeat()
        {
            Token = null;
            leaving = false;
            seconds = 0;
        }

        void ReadOwnTiles(Fields message)
        {
            Indicator = ReadTile(message["indicator"]);
            Okey = ReadTile(message["okey"]);
            var slots = ReadTiles(message["hand"]).Take(Rack.Length).ToArray();
            // The player's arrangement is newer than the server's.
            if (Sorted(slots).SequenceEqual(Sorted(Rack))) return;
            Array.Clear(Rack, 0, Rack.Length);
            slots.CopyTo(Rack, 0);
        }

        void RemoveFromRack(Tile tile)
        {
            var slot = Rack[thrownSlot] == tile ? thrownSlot : Array.IndexOf(Rack, tile);
            if (slot >= 0) Rack[slot] = default(Tile);
        }

        void Enter(string request)
        {
            if (Token != null) throw new InvalidOperationException("You have a seat already.");
            entry = request;
            Send(request);
        }

        void Play(string command, string more)
        {
            if (entry == null) Send(Request("game", command, Key("game_id", GameId) + more));
        }

        void Send(string request)
        {
            lastRequest = request;
            sinceFailure.Reset();
            // The newline asks the server to send without pauses.
            if (IsConnected) link.Send(request + "\n");
        }

        static string Request(string action, string command, string more) =>
            "{\"action\":\"" + action + "\",\"command\":\"" + command + "\"" + more + "}";

        string JoinRequest(int gameId, string token, int seat = 0) => Request(
            "room",
            "join",
            Key("game_id", gameId) + Key("token", token) + Key("seat", seat) + Wishes());

        string Wishes() =>
            Key("name", Name) + Key("declare", Declare) + Key("player_key", PlayerKey);

        static string Choices(Room room) =>
            Key("points", room.Points) + Key("partners", room.Partners)
            + Key("turn_seconds", room.TurnSeconds);

        // Each gives one more member of a request, or nothing for a value that was not set.
        static string Key(string key, string text) =>
            string.IsNullOrEmpty(text) ? "" : ",\"" + key + "\":" + Json.Quote(text);

        static string Key(string key, int number) =>
            number == 0 ? "" : ",\"" + key + "\":" + number.ToString(CultureInfo.InvariantCulture);

        static string Key(string key, bool on) => on ? ",\"" + key + "\":true" : "";

        // Invariant, because in Turkish the lower case of I is not i.
        static string Write(Tile tile) =>
            "{\"color\":\"" + tile.Color.ToString().ToLowerInvariant() + "\","
            + "\"number\":" + tile.Number + "}";

        static Tile ReadTile(object value)
        {
            var fields = value as Fields;
            TileColor color;
            return Enum.TryParse(fields?.Text("color"), true, out color)
                ? new Tile(color, fields.Number("number"))
                : default(Tile);
        }

        // Rows of tiles, or a plain list of them.
        static IEnumerable<Tile> ReadTiles(object value) =>
            value is Fields ? new[] { ReadTile(value) } : Items(value).SelectMany(ReadTiles);

        static Turn ReadTurn(Fields message) =>
            new Turn { Discard = ReadTile(message["discard"]), Stock = message.Number("stock") };

        static Ending ReadEnding(Fields message) => new Ending
        {
            Winner = message.Number("winner"),
            Points = message.Number("points"),
            Melds = Items(message["melds"]).Select(meld => ReadTiles(meld).ToArray()).ToArray(),
            Text = message.Text("msg"),
            GameOver = !message.Has("match_over") || message.Flag("match_over"),
            Winners = message.Has("winners") ? ReadNumbers(message["winners"])
                : message.Has("match_over") || message.Number("winner") == 0 ? new int[0]
                : new[] { message.Number("winner") },
        };

        static Room ReadRoom(Fields room) => new Room
        {
            Points = room.Number("points"),
            Partners = room.Flag("partners"),
            TurnSeconds = room.Number("turn_seconds"),
            Players = ReadPlayers(room),
        };

        static TablePlayer[] ReadPlayers(Fields message) => Objects(message["players"])
            .Select(each => new TablePlayer { Name = each.Text("name"), IsBot = each.Flag("bot") })
            .ToArray();

        static TableState ReadState(Fields message) => new TableState
        {
            Turn = message.Number("turn"),
            Stock = message.Number("stock"),
            ShownBy = message.Number("shown"),
            Piles = Objects(message["piles"]).Select(ReadPile).ToArray(),
        };

        static Pile ReadPile(Fields pile) =>
            new Pile { Count = pile.Number("count"), Top = ReadTiles(pile["tiles"]).ToArray() };

        static int[] ReadNumbers(object value) =>
            Items(value).OfType<double>().Select(number => (int)number).ToArray();

        static IEnumerable<Fields> Objects(object value) => Items(value).OfType<Fields>();

        static List<object> Items(object value) => value as List<object> ?? new List<object>();

        static IEnumerable<Tile> Sorted(Tile[] slots) =>
            from tile in slots where !tile.IsEmpty orderby tile.Color, tile.Number select tile;
    }

    /// <summary>One connection to the server after another.</summary>
    public abstract class Link
    {
        /// <summary>A message, or why the connection closed; with neither, one opened.</summary>
        internal struct News
        {
            public Fields Message;
            public string Closed;
            public Socket Socket;
            public Stream Stream;
        }

        internal const int ConnectTimeoutMs = 5000;
        internal const int FirstPauseMs = 250;
        internal const int LongestPauseMs = 2000;

        internal abstract bool TryTake(out News news);
        internal abstract void Send(string text);
        internal abstract void Reconnect();
        internal abstract void Stop();
    }

    /// <summary>A background thread, and a queue of news.</summary>
    sealed class TcpLink : Link
    {
        const int MaxQueued = 1024;  // past this, reading waits for Poll()
        const int SendTimeoutMs = 100;
        const int KeepAliveIdleMs = 10000;
        const int KeepAliveIntervalMs = 2000;

        readonly BlockingCollection<News> queue = new BlockingCollection<News>(MaxQueued);
        readonly CancellationTokenSource stopping = new CancellationTokenSource();
        readonly string host;
        readonly int port;
        readonly bool tls;
        News current;  // the connection, as far as Poll() has got
        int pauseMs = FirstPauseMs;
        bool outageReported;

        public TcpLink(string host, int port, bool tls)
        {
            if (string.IsNullOrWhiteSpace(host)) throw new ArgumentNullException(nameof(host));
            if (port < 1 || port > 65535) throw new ArgumentOutOfRangeException(nameof(port));
            this.host = host.Trim().Trim('[', ']');
            this.port = port;
            this.tls = tls;
            new Thread(Run) { IsBackground = true, Name = "Okey" }.Start();
        }

        internal override bool TryTake(out News news)
        {
            if (!queue.TryTake(out news)) return false;
            if (news.Message == null) current = news;
            return true;
        }

        internal override void Send(string text)
        {
            try
            {
                var bytes = Encoding.UTF8.GetBytes(text);
                current.Stream?.Write(bytes, 0, bytes.Length);
            }
            catch (Exception error) when (IsNetworkFault(error))
            {
                Reconnect();
            }
        }

        internal override void Reconnect()
        {
            try
            {
                current.Socket?.Shutdown(SocketShutdown.Both);
            }
            catch (Exception error) when (IsNetworkFault(error))
            {
                // It is closed already.
            }
        }

        internal override void Stop() => stopping.Cancel();

        static bool IsNetworkFault(Exception error) =>
            error is SocketException || error is IOException || error is ObjectDisposedException
            || error is AggregateException;  // Mono's SslStream wraps the others

        void Run()
        {
            while (!stopping.IsCancellationRequested)
            {
                try
                {
                    Converse();
                }
                catch (Exception error)  // one that left this thread would end the whole program
                {
                    while (error.InnerException != null) error = error.InnerException;
                    var reason = error.Message;
                    if (!outageReported) Tell(new News { Closed = reason });
                    outageReported = true;
                }
                stopping.Token.WaitHandle.WaitOne(pauseMs);
                pauseMs = Math.Min(2 * pauseMs, LongestPauseMs);
            }
        }

        // Ends only by throwing.
        void Converse()
        {
            using (var client = Connect())
            using (stopping.Token.Register(client.Close))
            using (var stream = Open(client))
            {
                var json = new Json(new StreamReader(stream, Encoding.UTF8));
                outageReported = false;
                Tell(new News { Socket = client.Client, Stream = stream });
                while (true)
                {
                    var message = json.ReadMessage();
                    if (!message.Has("error")) pauseMs = FirstPauseMs;
                    Tell(new News { Message = message });
                }
            }
        }

        Stream Open(TcpClient client)
        {
            Tune(client.Client);
            if (!tls) return client.GetStream();
            var stream = new SslStream(client.GetStream());
            if (stream.AuthenticateAsClientAsync(host).Wait(ConnectTimeoutMs, stopping.Token))
                return stream;
            throw new TimeoutException("The server does not answer in TLS.");
        }

        // Tries each of the host's addresses with a socket of that family. The default socket is
        // for IPv4 alone, which an IPv6-only network cannot carry.
        TcpClient Connect()
        {
            Exception failure = new SocketException((int)SocketError.HostNotFound);
            foreach (var address in Dns.GetHostAddresses(host))
            {
                TcpClient client = null;
                try
                {
                    client = new TcpClient(address.AddressFamily);
                    if (client.ConnectAsync(address, port).Wait(ConnectTimeoutMs, stopping.Token))
                        return client;
                    failure = new TimeoutException("The server does not answer.");
                }
                catch (Exception error)
                {
                    failure = error;
                }
                client?.Close();
            }
            throw failure;
        }

        void Tell(News news)
        {
            try
            {
                queue.Add(news, stopping.Token);
            }
            catch (OperationCanceledException)
            {
                // Nobody is listening any more.
            }
        }

        // Wi-Fi that goes away closes nothing: only keepalive notices.
        static void Tune(Socket socket)
        {
            socket.NoDelay = true;
            socket.SendTimeout = SendTimeoutMs;
            socket.SetSocketOption(SocketOptionLevel.Socket, SocketOptionName.KeepAlive, true);
            var timings = new[] { 1, KeepAliveIdleMs, KeepAliveIntervalMs };
            try
            {
                var bytes = timings.SelectMany(value => BitConverter.GetBytes(value)).ToArray();
                socket.IOControl(IOControlCode.KeepAliveValues, bytes, null);
            }
            catch (Exception error) when (IsNetworkFault(error) || error is NotSupportedException)
            {
                // This platform keeps its own timings.
            }
        }
    }

    /// <summary>A JSON object. A key that is missing, or of another type, is null or 0.</summary>
    sealed class Fields
    {
        readonly Dictionary<string, object> values = new Dictionary<string, object>();

        public object this[string key]
        {
            get { return Has(key) ? values[key] : null; }
            set { values[key] = value; }
        }

        public bool Has(string key) => values.ContainsKey(key);
        public string Text(string key) => this[key] as string;
        public Fields Object(string key) => this[key] as Fields;
        public bool Flag(string key) => this[key] as bool? ?? false;
        public int Number(string key) => (int)(this[key] as double? ?? 0);
    }

    /// <summary>
    /// Reads JSON objects from a stream. It takes nothing past an object's last brace, which is
    /// all the framing that this wire needs: neither packets nor newlines matter.
    /// </summary>
    sealed class Json
    {
        const int MaxLength = 64 * 1024;
        const int MaxDepth = 16;

        readonly TextReader input;
        char current;
        int length;

        public Json(TextReader input)
        {
            this.input = input;
        }

        public static string Quote(string text) =>
            "\"" + string.Concat(text.Select(c => "\\u" + ((int)c).ToString("x4"))) + "\"";

        public Fields ReadMessage()
        {
            length = 0;
            Advance();
            SkipSpace();
            return ReadObject(1);
        }

        // Leaves `current` on the closing brace, because what follows may be long in coming.
        Fields ReadObject(int depth)
        {
            var fields = new Fields();
            ReadItems('{', '}', depth, () =>
            {
                var key = ReadString();
                Advance();
                SkipSpace();
                Expect(':');
                fields[key] = ReadValue(depth);
            });
            return fields;
        }

        List<object> ReadArray(int depth)
        {
            var items = new List<object>();
            ReadItems('[', ']', depth, () => items.Add(ReadValue(depth)));
            return items;
        }

        void ReadItems(char open, char close, int depth, Action readItem)
        {
            if (depth > MaxDepth) throw Malformed();
            Expect(open);
            for (var first = true; current != close; first = false)
            {
                if (!first) Expect(',');
                readItem();
                SkipSpace();
            }
        }

        object ReadValue(int depth)
        {
            object value;
            if (current == '{') value = ReadObject(depth + 1);
            else if (current == '[') value = ReadArray(depth + 1);
            else if (current == '"') value = ReadString();
            else return ReadWord();
            Advance();
            return value;
        }

        string ReadString()
        {
            if (current != '"') throw Malformed();
            var text = new StringBuilder();
            while (Advance() != '"') text.Append(current == '\\' ? ReadEscape() : current);
            return text.ToString();
        }

        char ReadEscape()
        {
            var index = "\"\\/bfnrt".IndexOf(Advance());
            if (index >= 0) return "\"\\/\b\f\n\r\t"[index];
            if (current != 'u') throw Malformed();
            var digits = new string(new[] { Advance(), Advance(), Advance(), Advance() });
            return (char)Convert.ToUInt16(digits, 16);
        }

        object ReadWord()
        {
            var letters = new StringBuilder();
            for (; current > ' ' && ",]}".IndexOf(current) < 0; Advance()) letters.Append(current);
            var word = letters.ToString();
            if (word == "null") return null;
            if (word == "true" || word == "false") return word == "true";
            return double.Parse(word, NumberStyles.Float, CultureInfo.InvariantCulture);
        }

        void Expect(char mark)
        {
            if (current != mark) throw Malformed();
            Advance();
            SkipSpace();
        }

        void SkipSpace()
        {
            while (current <= ' ') Advance();
        }

        char Advance()
        {
            var next = input.Read();
            if (next < 0) throw new EndOfStreamException("The server closed the connection.");
            if (++length > MaxLength) throw Malformed();
            return current = (char)next;
        }

        static Exception Malformed() =>
            new InvalidDataException("The server does not speak Okey; check the port.");
    }
}
