// An Okey client for Unity, or any other C# program. Copy this file into Assets.
//
// A background thread connects, and cuts what arrives into messages. All else happens inside
// Poll(), so call that and every other member from one thread: in Unity, the main one.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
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
        /// <summary>At the deal, and after each rejoin. Rack, Indicator and Okey are set.</summary>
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
        public event Action<Ending> GameEnded;
        /// <summary>A request changed nothing. The prompt that it answered is still open.</summary>
        public event Action<Refusal> Refused;
        public event Action Connected;
        /// <summary>Once for each outage. The client keeps trying, and rejoins by itself.</summary>
        public event Action<string> Disconnected;
        /// <summary>The game ended while you were away, or another device took your seat.</summary>
        public event Action<Refusal> SeatLost;

        /// <summary>Two rows of slots, one after the other. Rearrange it as you like.</summary>
        public readonly Tile[] Rack = new Tile[2 * RowLength];

        public int GameId { get; private set; }
        public int Seat { get; private set; }
        /// <summary>Save it with GameId, to Join() again after the app was closed.</summary>
        public string Token { get; private set; }
        public Tile Indicator { get; private set; }
        public Tile Okey { get; private set; }
        public bool IsConnected => socket != null;

        readonly Link link;
        readonly Stopwatch sinceFailure = new Stopwatch();
        Socket socket;
        string entry;       // the room request that has no answer yet
        string lastRequest;
        int thrownSlot;
        bool disposed;

        public OkeyClient(string host, int port = 7975)
        {
            link = new Link(host, port);
        }

        /// <summary>Raises the events for all that has arrived. Call it once a frame.</summary>
        public void Poll()
        {
            Link.News news;
            while (!disposed && link.TryTake(out news))
            {
                if (news.Message != null) Hear(news.Message);
                else if (news.Opened != null) OnOpened(news.Opened);
                else OnClosed(news.Closed);
            }
            if (sinceFailure.ElapsedMilliseconds >= RetryAfterMs) Send(lastRequest);
        }

        // These three may be called at any time: the request waits for a connection.

        public void Create(int bots = 0) => Enter(Request("room", "create", "\"bots\":" + bots));

        public void JoinRandom() => Enter(Request("room", "random", null));

        public void Join(int gameId, string token = null) => Enter(JoinRequest(gameId, token));

        // These three do nothing without a connection: the prompt comes again after the rejoin.

        public void Draw() => Play("draw", "");

        public void Take() => Play("take", "");

        /// <summary>The tile leaves Rack when the server agrees, just before PlayerThrew.</summary>
        public void Throw(int slot)
        {
            if (Rack[slot].IsEmpty) throw new ArgumentException("The slot is empty.", nameof(slot));
            thrownSlot = slot;
            var kept = Rack.Select((tile, i) => Write(i == slot ? default(Tile) : tile)).ToArray();
            var top = string.Join(",", kept, 0, RowLength);
            var bottom = string.Join(",", kept, RowLength, RowLength);
            Play("throw", ",\"hand\":[[" + top + "],[" + bottom + "]]");
        }

        /// <summary>Connects afresh. Before the deal, that may cost you the seat.</summary>
        public void Reconnect()
        {
            try
            {
                socket?.Shutdown(SocketShutdown.Both);
            }
            catch (Exception error) when (Link.IsNetworkFault(error))
            {
                // It is closed already.
            }
        }

        public void Dispose()
        {
            disposed = true;
            socket = null;
            link.Stop();
        }

        void OnOpened(Socket opened)
        {
            socket = opened;
            if (Token != null) entry = JoinRequest(GameId, Token);
            if (entry != null) Send(entry);
            Connected?.Invoke();
        }

        void OnClosed(string reason)
        {
            socket = null;
            sinceFailure.Reset();
            Disconnected?.Invoke(reason);
        }

        void Hear(Fields message)
        {
            message = message.Object("msg") ?? message;  // --okey-broadcasts wrapped
            if (message.Has("error")) HearError(message);
            else if (message.Has("get")) HearPickup(message);
            else if (message.Has("action")) HearAction(message);
            else if (message.Has("player_id")) HearSeat(message);
            else HearNotice(message);
        }

        void HearSeat(Fields message)
        {
            entry = null;
            GameId = message.Number("game_id");
            Seat = message.Number("player_id");
            Token = message.Text("token");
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
                    PlayerThrew?.Invoke(player, thrown);
                    break;
                case "draw":
                    PlayerDrew?.Invoke(player);
                    break;
                case "take":
                    PlayerTook?.Invoke(player, ReadTile(message["taken"]));
                    break;
                case "end":
                    Token = null;
                    GameEnded?.Invoke(ReadEnding(message));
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
                    sinceFailure.Restart();
                    return;
                case "shutdown":
                case "idle":
                    return;  // the server hangs up next
                case "server-full":
                case "address-full":
                    if (Token != null) return;  // the same, and the seat is still ours
                    break;
            }
            var rejoinFailed = entry != null && Token != null;
            entry = null;
            if (rejoinFailed || refusal.Code == "replaced")
            {
                Token = null;
                SeatLost?.Invoke(refusal);
            }
            else
            {
                Refused?.Invoke(refusal);
            }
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
            if (entry == null) Send(Request("game", command, "\"game_id\":" + GameId + more));
        }

        void Send(string request)
        {
            lastRequest = request;
            sinceFailure.Reset();
            try
            {
                // The newline asks the server to send without pauses.
                socket?.Send(Encoding.UTF8.GetBytes(request + "\n"));
            }
            catch (Exception error) when (Link.IsNetworkFault(error))
            {
                Reconnect();
            }
        }

        static string Request(string action, string command, string more) =>
            "{\"action\":\"" + action + "\",\"command\":\"" + command + "\""
            + (more == null ? "" : "," + more) + "}";

        static string JoinRequest(int gameId, string token)
        {
            var proof = string.IsNullOrEmpty(token) ? "" : ",\"token\":" + Json.Quote(token);
            return Request("room", "join", "\"game_id\":" + gameId + proof);
        }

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
        };

        static List<object> Items(object value) => value as List<object> ?? new List<object>();

        static IEnumerable<Tile> Sorted(Tile[] slots) =>
            from tile in slots where !tile.IsEmpty orderby tile.Color, tile.Number select tile;
    }

    /// <summary>The background thread: one connection after another, and a queue of news.</summary>
    sealed class Link
    {
        /// <summary>One of the three is set.</summary>
        public struct News
        {
            public Socket Opened;
            public Fields Message;
            public string Closed;
        }

        const int MaxQueued = 1024;  // past this, reading waits for Poll()
        const int ConnectTimeoutMs = 5000;
        const int SendTimeoutMs = 100;
        const int FirstPauseMs = 250;
        const int LongestPauseMs = 2000;
        const int KeepAliveIdleMs = 10000;
        const int KeepAliveIntervalMs = 2000;

        readonly BlockingCollection<News> queue = new BlockingCollection<News>(MaxQueued);
        readonly CancellationTokenSource stopping = new CancellationTokenSource();
        readonly string host;
        readonly int port;
        int pauseMs = FirstPauseMs;
        bool outageReported;

        public Link(string host, int port)
        {
            if (string.IsNullOrWhiteSpace(host)) throw new ArgumentNullException(nameof(host));
            if (port < 1 || port > 65535) throw new ArgumentOutOfRangeException(nameof(port));
            this.host = host.Trim();
            this.port = port;
            new Thread(Run) { IsBackground = true, Name = "Okey" }.Start();
        }

        public bool TryTake(out News news) => queue.TryTake(out news);

        public void Stop() => stopping.Cancel();

        public static bool IsNetworkFault(Exception error) =>
            error is SocketException || error is IOException || error is ObjectDisposedException;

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
                    var reason = error.GetBaseException().Message;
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
            using (var client = new TcpClient())
            using (stopping.Token.Register(client.Close))
            {
                if (!client.ConnectAsync(host, port).Wait(ConnectTimeoutMs, stopping.Token))
                    throw new TimeoutException("The server does not answer.");
                Tune(client.Client);
                var json = new Json(new StreamReader(client.GetStream(), Encoding.UTF8));
                outageReported = false;
                Tell(new News { Opened = client.Client });
                while (true)
                {
                    var message = json.ReadMessage();
                    if (!message.Has("error")) pauseMs = FirstPauseMs;
                    Tell(new News { Message = message });
                }
            }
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
