// A game of Lights Out or ShapeShifter. The page owns its start and its moves; the server, which
// has the rules, plays a copy. Whenever that copy is gone or in doubt, another is made from these.

import { NoReply, Refusal, attempt, end, isTemporary, post, postForJson, received, server } from "./api.js";
import { byId, count, drawForm, enable, onEdit, onPress, say, sentence } from "./dom.js";
import { connectEarlier } from "./earlier.js";
import { inOwnWords } from "./fields.js";
import { Search } from "./search.js";
import { Store } from "./store.js";

/** A move takes the server microseconds. */
const MOVE_PATIENCE_MS = 10_000;
const UNTITLED = "Saved game";

/** @typedef {{title: string, query?: import("./api.js").Query, body?: Blob | string}} Source */

/**
 * @template {{board: string[], won?: boolean, lit?: number}} View What the server says of a position.
 * @template {object} Move The event that makes a move.
 */
export class Game {
  /** @type {string | null} */
  #location = null;
  #path;
  #queue = Promise.resolve();
  #failures = 0;
  /**
   * The moves that had been made when the running search began.
   * @type {Move[]}
   */
  #searchedAfter = [];
  #showStart = () => {};

  /**
   * @param {string} name
   * @param {Record<string, string>} setup The first values of the form for a new game.
   */
  constructor(name, setup) {
    this.#path = `/api/${name}`;
    this.store = new Store({
      name,
      upgrades: [],
      work: {
        setup,
        /** Where the game came from. */
        title: UNTITLED,
        isGenerated: false,
        start: /** @type {View | null} */ (null),
        moves: /** @type {Move[]} */ ([]),
        /** The position after those moves. */
        view: /** @type {View | null} */ (null),
        /** Moves that win from the start. In both puzzles their order makes no difference. */
        solution: /** @type {Move[] | null} */ (null),
      },
      isDisposable: ({ isGenerated, view, moves, solution }) =>
        !view || (isGenerated && (view.won || view.lit === 0 || (moves.length === 0 && !solution))),
      transient: {
        error: /** @type {Error | null} */ (null),
        /** Why the last game to be asked for was not started. */
        setupError: /** @type {Error | null} */ (null),
        search: /** @type {Search<unknown, any> | null} */ (null),
        /** How a search from this position ended, if it found nothing. */
        outcome: "",
        /** The move that Undo took back, if that is what led to this position. */
        undone: /** @type {Move | null} */ (null),
      },
    });
    addEventListener("pagehide", () => {
      this.store.state.search?.cancel();
      this.#setLocation(null);
    });
    server.addEventListener("up", () => {
      if (isTemporary(this.store.state.error)) this.store.update({ error: null });
      if (isTemporary(this.store.state.setupError)) this.store.update({ setupError: null });
    });
  }

  /**
   * Connects the controls that both puzzles have.
   * @param {string} prefix Of their ids.
   */
  connect(prefix) {
    const form = byId(`${prefix}-form`, HTMLFormElement);
    const [undo, restart, stop] = ["undo", "restart", "stop"].map((name) => byId(`${prefix}-${name}`, HTMLButtonElement));
    onEdit(form, (change) => this.store.update({ setup: { ...this.store.state.setup, ...change }, setupError: null }));
    onPress(undo, () => this.#inTurn(() => this.#undo()));
    onPress(restart, () => this.goBack(() => []));
    onPress(stop, () => this.store.state.search?.stop());
    onPress(byId(`${prefix}-change`, HTMLButtonElement), () => {
      form.parentElement?.scrollIntoView();
      form.querySelector("button")?.focus();
    });
    connectEarlier(`${prefix}-earlier`, this.store, describe, (saved) => this.#inTurn(async () => this.#reopen(saved), "setupError"));
    const title = byId(`${prefix}-title`, HTMLElement);
    this.#showStart = () => title.scrollIntoView({ block: "nearest" });
    this.store.watch(
      (state) => [state.title, state.start],
      (name, start) => say(title.id, start ? nameOf(name, start) : "No game yet"),
    );
    this.store.watch(
      ({ setupError }) => [setupError],
      (error) => {
        say(`${prefix}-setup-error`, sentence(inOwnWords(error)));
        if (error) byId(`${prefix}-setup-error`, HTMLElement).scrollIntoView({ block: "nearest" });
      },
    );
    this.store.watch(
      (state) => [state],
      ({ setup, moves, search, error, storageTrouble }) => {
        drawForm(form, setup);
        for (const button of [undo, restart]) enable(button, moves.length > 0);
        enable(stop, search !== null);
        say(`${prefix}-error`, sentence(error?.message));
        say(`${prefix}-storage`, storageTrouble);
      },
    );
  }

  /**
   * Puts the game among the earlier ones, unless the new one is refused.
   * @param {Source} source
   * @param {() => void} onStarted
   */
  start(source, onStarted = () => {}) {
    this.#inTurn(async () => {
      await this.#replace(source);
      this.#showStart();
      onStarted();
    }, "setupError");
  }

  /** @param {(view: View) => Source} change Makes a new start of the present position. */
  startFrom(change) {
    this.#inTurn(async () => {
      const { view, moves, solution } = this.store.state;
      if (view) await this.#replace(change(view), moves.length === 0 && !solution);
    });
  }

  /** @param {() => Move | undefined} choose Called when the moves before it have been made. */
  play(choose) {
    this.#inTurn(async () => {
      const move = choose();
      if (move) this.#moveTo([...this.store.state.moves, move], await this.#send(move));
    });
  }

  /**
   * Sends an event that makes no move.
   * @param {string} event
   * @param {() => void} onAnswered
   */
  ask(event, onAnswered) {
    this.#inTurn(async () => {
      this.store.update({ view: await this.#send(event) });
      onAnswered();
    });
  }

  /** @param {(moves: Move[]) => Move[]} keep Picks the moves that are to stand. */
  goBack(keep) {
    this.#inTurn(async () => {
      const moves = keep(this.store.state.moves);
      this.#moveTo(moves, await this.#resume(moves));
    });
  }

  /**
   * Searches from the present position. Play may go on meanwhile, but to take back a move that led
   * to this position ends the search.
   * @template {{outcome: string}} Last
   * @param {number} time In seconds.
   * @param {(last: Last, view: View) => Move[] | undefined} movesOf
   * @param {() => boolean} isNeeded Called when the moves before it have been made.
   */
  solve(time, movesOf, isNeeded) {
    this.#inTurn(async () => {
      const { moves, view, search: running } = this.store.state;
      if (running || !view || !isNeeded()) return;
      /** @type {Search<unknown, Last>} */
      const search = new Search();
      this.#searchedAfter = moves;
      this.store.update({ search, outcome: "" });
      const started = this.#withCopy((location) => search.start(`${location}/solve`, { time }));
      const follow = async () => {
        await started;
        const last = await search.follow();
        const rest = movesOf(last, view);
        if (rest) this.store.update({ solution: [...moves, ...rest] });
        else if (this.store.state.moves === moves) this.store.update({ outcome: last.outcome });
      };
      attempt(follow, (error) => this.store.update({ error })).then(() => {
        if (this.store.state.search === search) this.store.update({ search: null });
      });
      await Promise.allSettled([started]);
    });
  }

  /**
   * @param {Source} source
   * @param {boolean} isEdit Whether it is the present game, changed.
   */
  async #replace({ title, query = {}, body = "" }, isEdit = false) {
    const start = await this.#open(this.#path, query, body);
    this.store.state.search?.cancel();
    const work = { setup: this.store.state.setup, title, isGenerated: body === "", start, view: start };
    if (isEdit) this.store.update({ ...this.store.fresh(), ...work });
    else this.store.start(work);
  }

  /** @param {import("./storage.js").Saved} saved */
  #reopen(saved) {
    this.store.state.search?.cancel();
    this.#setLocation(null);
    this.store.open(saved);
    this.#showStart();
  }

  async #undo() {
    const { moves } = this.store.state;
    if (moves.length > 0) this.#moveTo(moves.slice(0, -1), await this.#send("undo"), moves.at(-1));
  }

  /**
   * @param {Move[]} moves
   * @param {View} view
   * @param {Move | null} undone
   */
  #moveTo(moves, view, undone = null) {
    const { search } = this.store.state;
    const goesOn = this.#searchedAfter.every((move, index) => move === moves[index]);
    if (!goesOn) search?.cancel();
    this.store.update({ moves, view, undone, search: goesOn ? search : null, outcome: "", setupError: null });
  }

  /**
   * Runs `work` after all earlier work, so that quick moves keep their order. If earlier work
   * fails, it is dropped, since it was meant for a position that never came about.
   * @param {() => Promise<unknown>} work
   * @param {"error" | "setupError"} blame Where its failure is shown.
   */
  #inTurn(work, blame = "error") {
    const failures = this.#failures;
    this.#queue = this.#queue.then(() => {
      // A new game depends on no position.
      if (failures !== this.#failures && blame === "error") return undefined;
      this.store.update({ error: null });
      return attempt(work, (error) => {
        this.#failures += 1;
        this.store.update({ [blame]: error });
      });
    });
  }

  /**
   * @param {Move | string} event
   * @returns {Promise<View>}
   */
  #send(event) {
    return this.#withCopy((location) => postForJson(location, {}, JSON.stringify(event), { patienceMs: MOVE_PATIENCE_MS }));
  }

  /**
   * Makes a request of the server's copy of the game and, if that is lost, of a new copy.
   * @template T
   * @param {(location: string) => Promise<T>} request
   * @returns {Promise<T>}
   */
  async #withCopy(request) {
    const isFresh = this.#location === null;
    if (isFresh) await this.#resume(this.store.state.moves);
    try {
      return await request(String(this.#location));
    } catch (error) {
      const isLost = error instanceof NoReply || (error instanceof Refusal && [404, 500, 502, 504].includes(error.status));
      if (isLost) this.#setLocation(null);
      if (!isLost || isFresh) throw error;
      return this.#withCopy(request);
    }
  }

  /** @param {Move[]} moves */
  #resume(moves) {
    const { start } = this.store.state;
    if (!start) throw new Error("First start a new game.");
    return this.#open(`${this.#path}/resume`, {}, JSON.stringify({ start, moves }), MOVE_PATIENCE_MS);
  }

  /**
   * @param {string} path
   * @param {import("./api.js").Query} query
   * @param {Blob | string} body
   * @param {number} [patienceMs]
   * @returns {Promise<View>}
   */
  async #open(path, query, body, patienceMs) {
    const response = await post(path, query, body, { patienceMs });
    const view = await received(response.json());
    this.#setLocation(response.headers.get("Location"));
    return view;
  }

  /** @param {string | null} location */
  #setLocation(location) {
    end(this.#location);
    this.#location = location;
  }
}

/**
 * @param {string} title
 * @param {{board: string[]}} start
 */
function nameOf(title, { board }) {
  return `${title} · ${board.length}×${board[0].length}`;
}

/**
 * @param {{title?: string, start: {board: string[]}, moves: unknown[], solution: unknown}} work
 * @returns {[string, string]}
 */
function describe({ title = UNTITLED, start, moves, solution }) {
  return [nameOf(title, start), `${count(moves.length, "move")} made${solution ? ", with a solution" : ""}`];
}
