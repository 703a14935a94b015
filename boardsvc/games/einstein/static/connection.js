// The page's connection as a board. Only an entrant's game outlasts it.

import { followMatch } from "../console/follow_match.js";
import { call, persist, sentence, wire } from "../console/net.js";

/** Returns the call that sends. */
export function connect(seat, signal) {
  const { dispatch } = seat;
  const { entrant } = seat.state;
  let write;
  const on = {
    open(send) {
      write = send;
      if (entrant?.key) send(`key,${entrant.key},`);
    },
    seat({ role, match: id }) {
      const known = id === seat.state.matchId;
      dispatch({ type: "seated", role, match: id });
      const state = (match) => dispatch({ type: "match", match });
      const gone = () => dispatch({ type: "match-gone", match: id });
      if (!known) followMatch({ id, kind: "einstein" }, { state, gone }, signal);
    },
    message: (token) => dispatch({ type: "token", token }),
  };
  const closed = (problem) => dispatch({ type: "closed", problem });
  const done = new AbortController();

  async function attempt(_until, connected) {
    try {
      const { matchId, end } = seat.state;
      const path = `api/v1/matches/${matchId}`;
      const match = matchId && !end && (await call("GET", path, undefined, { signal }).catch(lost));
      if (match) dispatch({ type: "came-back", match });
      // After the end, a new connection would be given the next game unasked.
      if (seat.state.end) return done.abort();
      connected();
      dispatch({ type: "reconnected" });
      await wire("einstein", ",", on, { signal });
    } finally {
      dispatch({ type: "disconnected" });
    }
  }
  function lost(error) {
    if (error.status !== 404) throw error;
    closed("The server no longer has this match.");
  }

  if (entrant) {
    persist(AbortSignal.any([signal, done.signal]), attempt, { whileHidden: true });
  } else {
    wire("einstein", ",", on, { signal }).then(
      () => dispatch({ type: "hung-up" }),
      (error) => closed(sentence(error)),
    );
  }
  return (text) => write(text);
}
