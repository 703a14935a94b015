// Carries an OkeyClient over a WebSocket, which is all that a WebGL build may open:
//
//     new OkeyClient(new WebSocketLink("ws://192.168.1.20:8080"))
//
// In a browser it uses no thread, and needs OkeyWebSocket.jslib in Assets/Plugins. In the editor
// and on other platforms it uses .NET's ClientWebSocket.

using System;
using System.Diagnostics;
using System.IO;
#if UNITY_WEBGL && !UNITY_EDITOR
using System.Runtime.InteropServices;
#else
using System.Collections.Generic;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
#endif

namespace Boardsvc.Okey
{
    public sealed class WebSocketLink : Link
    {
        const string Route = "/api/v1/ws/okey";

        readonly string url;
        readonly Stopwatch waited = new Stopwatch();
        PolledSocket socket;
        bool open;
        bool outageReported;
        string failure;  // why this connection has to go
        int pauseMs;

        /// <summary>The server's HTTP port, as ws://host:8080, or wss://host behind TLS.</summary>
        public WebSocketLink(string server)
        {
            var uri = new Uri(server.Trim());
            if (uri.Scheme != "ws" && uri.Scheme != "wss")
                throw new ArgumentException("It must begin with ws:// or wss://.", nameof(server));
            url = uri.AbsoluteUri.TrimEnd('/');
            if (!url.EndsWith(Route, StringComparison.Ordinal)) url += Route;
        }

        internal override bool TryTake(out News news)
        {
            news = new News();
            if (socket == null)
            {
                if (waited.ElapsedMilliseconds < pauseMs) return false;
                socket = new PolledSocket(url);
                waited.Restart();
            }
            if (!open && socket.HasOpened)
            {
                open = true;
                outageReported = false;
                return true;
            }
            if (open && failure == null && (news.Message = Receive()) != null) return true;
            if (socket.IsClosed) failure = failure ?? "The connection closed, or was refused.";
            if (!open && waited.ElapsedMilliseconds > ConnectTimeoutMs)
                failure = failure ?? "The server does not answer.";
            if (failure == null) return false;

            news.Closed = failure;
            Stop();
            pauseMs = Math.Min(Math.Max(2 * pauseMs, FirstPauseMs), LongestPauseMs);
            var isNews = !outageReported;
            outageReported = true;
            return isNews;
        }

        internal override void Send(string text)
        {
            if (open) socket.Send(text);
        }

        internal override void Reconnect()
        {
            if (open) failure = "Connecting afresh.";
        }

        internal override void Stop()
        {
            socket?.Close();
            socket = null;
            open = false;
            failure = null;
            waited.Restart();
        }

        // The server sends each message as one frame.
        Fields Receive()
        {
            var frame = socket.Receive();
            if (frame == null) return null;
            try
            {
                var message = new Json(new StringReader(frame)).ReadMessage();
                if (!message.Has("error")) pauseMs = 0;
                return message;
            }
            catch (Exception error) when (
                error is InvalidDataException || error is IOException || error is FormatException)
            {
                failure = "The server does not speak Okey; check the address.";
                return null;
            }
        }
    }

#if UNITY_WEBGL && !UNITY_EDITOR
    /// <summary>The browser's WebSocket. IsClosed waits until all that came has been read.</summary>
    sealed class PolledSocket
    {
        [DllImport("__Internal")] static extern int OkeySocketOpen(string url);
        [DllImport("__Internal")] static extern int OkeySocketHasOpened(int id);
        [DllImport("__Internal")] static extern int OkeySocketIsClosed(int id);
        [DllImport("__Internal")] static extern string OkeySocketReceive(int id);
        [DllImport("__Internal")] static extern void OkeySocketSend(int id, string text);
        [DllImport("__Internal")] static extern void OkeySocketClose(int id);

        readonly int id;

        public PolledSocket(string url)
        {
            id = OkeySocketOpen(url);
        }

        public bool HasOpened => OkeySocketHasOpened(id) != 0;
        public bool IsClosed => OkeySocketIsClosed(id) != 0;
        public string Receive() => OkeySocketReceive(id);
        public void Send(string text) => OkeySocketSend(id, text);
        public void Close() => OkeySocketClose(id);
    }
#else
    /// <summary>The same on ClientWebSocket, whose tasks are looked at and never awaited.</summary>
    sealed class PolledSocket
    {
        static readonly CancellationToken Never = CancellationToken.None;

        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly byte[] buffer = new byte[64 * 1024];
        readonly Queue<string> unsent = new Queue<string>();
        readonly Task connecting;
        Task sending = Task.FromResult(0);
        Task<WebSocketReceiveResult> receiving;
        int filled;
        bool ended;

        public PolledSocket(string url)
        {
            connecting = socket.ConnectAsync(new Uri(url), Never);
        }

        public bool HasOpened => connecting.Status == TaskStatus.RanToCompletion;
        public bool IsClosed => ended || (connecting.IsCompleted && !HasOpened);

        public string Receive()
        {
            SendNext();
            while (!ended)
            {
                var room = new ArraySegment<byte>(buffer, filled, buffer.Length - filled);
                receiving = receiving ?? Task.Run(() => socket.ReceiveAsync(room, Never));
                if (!receiving.IsCompleted) return null;
                var part = receiving.Status == TaskStatus.RanToCompletion ? receiving.Result : null;
                receiving = null;
                filled += part?.Count ?? 0;
                ended = part == null || part.CloseStatus != null || filled == buffer.Length;
                if (ended || !part.EndOfMessage) continue;
                var text = Encoding.UTF8.GetString(buffer, 0, filled);
                filled = 0;
                return text;
            }
            return null;
        }

        public void Send(string text)
        {
            unsent.Enqueue(text);
            SendNext();
        }

        public void Close() => socket.Dispose();

        // Only one send may be under way. If one fails, so does the receive.
        void SendNext()
        {
            if (!sending.IsCompleted || unsent.Count == 0) return;
            var bytes = new ArraySegment<byte>(Encoding.UTF8.GetBytes(unsent.Dequeue()));
            sending = Task.Run(
                () => socket.SendAsync(bytes, WebSocketMessageType.Text, true, Never));
        }
    }
#endif
}
