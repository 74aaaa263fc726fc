// The server's site. Each page is drawn from the JSON API, and again whenever a reply changes.
// Users' text only ever becomes text nodes.
"use strict";

(() => {
  const { element, table, number, interval } = Charts;
  const POLL_MS = 2000;
  const LEAGUE_MAP_SIDE = 30;
  const Z95 = 1.96;

  const byId = (id) => document.getElementById(id);
  const styled = (tag, className, ...children) => element(tag, { className }, ...children);
  const link = (path, ...children) => element("a", { href: `#/${path}` }, ...children);
  const tab = (path, current, ...children) =>
    Object.assign(link(path, ...children), { ariaCurrent: current ? "page" : null });
  const small = (text) => element("small", {}, text);
  const note = (text) => styled("p", "quiet", text);
  const heading = (...children) => element("h2", {}, ...children);
  const card = (title, ...children) => styled("section", "card", element("h3", {}, title), ...children);
  const figure = (...children) => styled("td", "figure", ...children);
  const both = (...children) => element("div", {}, ...children);
  const tile = (label, value, below = "") => styled("div", "tile", small(label), value, small(below));
  const fixed = (value) => value.toFixed(3).replace("-", "−");
  const count = (value) => value.toLocaleString("en-US");
  const words = (name) => name.replaceAll(/[-_]/g, " ");
  const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const teamLink = (id, name) => link(`teams/${id}`, element("bdi", { className: "name" }, name));
  const rowName = (row) => (row.team ? teamLink(row.team, row.name) : styled("span", "name", row.name));
  const boardTitle = ({ seat, league }) => (league ? "League " : "") +
    (seat === "learner" ? (league ? "learners" : "Learners") : (league ? "adversaries" : "Adversaries"));

  // Leaderboards

  function rankCell(row, rows) {
    if (!row.rank) return small(row.team ? "–" : "mark");
    const tied = rows.some((other) => other !== row && other.rank === row.rank);
    const place = styled("span", "place", `${tied ? "=" : ""}${row.rank}`);
    place.dataset.rank = row.rank;
    const [best, worst] = row.rank_interval;
    return both(place, best === worst ? "" : small(`${best}–${worst}`));
  }

  function rangeBar([low, high], [least, most]) {
    const bar = element("span");
    const percent = (length) => `${(96 * length) / (most - least || 1)}%`;
    Object.assign(bar.style, { left: percent(low - least), width: percent(high - low) });
    return styled("div", "range", bar);
  }

  function boardCard(board) {
    const ends = board.rows.flatMap((row) => row.score_interval ?? []);
    const scale = [Math.min(...ends), Math.max(...ends)];
    const scoreCells = (row) => (row.score === null ? [figure(small("incomplete")), "", ""] : [
      figure(fixed(row.score), small(row.score_interval.map(fixed).join(" to "))),
      rangeBar(row.score_interval, scale),
      figure(fixed(row.plain_mean))]);
    const rows = table(["Rank", "Team", "Score", "Interval", "Plain mean", "Forfeits"],
      board.rows.map((row) => [rankCell(row, board.rows), both(rowName(row), small(row.team ? row.bot : "house bot")),
        ...scoreCells(row), figure(row.forfeits || "–")]), "board");
    rows.querySelectorAll("tbody tr").forEach((line, i) => line.classList.toggle("mark", !board.rows[i].team));
    const against = board.league ? "the worst half of its opponents" : "its hardest panel member";
    return card(boardTitle(board),
      note(`Regret ÷ G√T against ${against}. ${board.seat === "learner" ? "Lower" : "Higher"} is better.`),
      board.rows.length > 0 ? rows : note("No entries yet."));
  }

  function dates({ state, opens, closes }) {
    if (state === "coming") return `Opens ${when(opens)}.`;
    if (state === "closing") return "Its last matches are being played.";
    return closes ? `${state === "open" ? "Closes" : "Closed"} ${when(closes)}.` : "Open, with no closing date.";
  }

  // The page of one phase: by default, the latest that has opened. `draw` gives what it holds.
  const phasePage = (path, draw) => async (get, competition, chosen) => {
    const { phases } = competition;
    const index = phases[chosen] ? +chosen : Math.max(0, phases.findLastIndex(({ state }) => state !== "coming"));
    const phase = phases[index];
    const boards = (await get("leaderboard")).boards.filter((board) => board.phase === phase.name);
    const waiting = phase.state === "coming" ? card("Not open yet", note("The boards appear when the phase opens."))
      : card("Sealed", note("Scores stay hidden until this phase closes."));
    return [
      styled("nav", "phases", ...phases.map(({ name, state }, i) => tab(`${path}/${i}`, i === index, `${name} `, small(state)))),
      note(dates(phase) + (phase.kind === "ranked" && phase.state === "open" ? " Provisional: each team's latest entry stands." : "")),
      ...(boards.length > 0 ? await draw(boards, phase, () => get(`league/${index}`)) : [waiting])];
  };

  const boardsPage = phasePage("boards", (boards, phase) => [
    styled("div", "pair", ...boards.map(boardCard)),
    phase.league && !boards.some((board) => board.league)
      ? card("The league", note("Its boards stay hidden until this phase closes.")) : "",
    note("Small figures are 95% intervals, of ranks and of scores. “=” marks a tie. Marks are house bots to beat, and take no rank.")]);

  // Heat maps

  function heatCards(title, corner, rows, games, opponents) {
    return games.map(({ name: game }) => {
      const cellsOf = new Map(rows.map((row) => [rowName(row), row.cells.filter((cell) => cell.game === game)]));
      const columns = opponents ?? [...new Set([...cellsOf.values()].flat().map((cell) => cell.opponent))];
      const cellAt = (name, opponent) => {
        const cell = cellsOf.get(name).find((one) => one.opponent === opponent);
        return cell ? { value: cell.mean, text: fixed(cell.mean) } : { text: "–" };
      };
      return card(`${title}: ${game}`,
        rows.length > 0 ? Charts.heatMap(corner, [...cellsOf.keys()], columns, cellAt) : note("No entries yet."));
    });
  }

  const heatPage = phasePage("heat", async (boards, phase, league) => {
    const cards = boards.filter((board) => !board.league).flatMap((board) =>
      heatCards(`${boardTitle(board)} against the panel`,
        board.seat === "learner" ? "Learner \\ adversary" : "Adversary \\ learner", board.rows, phase.games));
    const rivals = boards.find((board) => board.league && board.seat === "adversary");
    if (rivals && phase.state === "closed") {
      const leading = (rows) => rows.slice(0, LEAGUE_MAP_SIDE);
      cards.push(...heatCards("The league's leaders", "Learner \\ adversary", leading((await league()).rows),
        phase.games, leading(rivals.rows).map((row) => row.name)));
    } else if (phase.league) {
      cards.push(card("The league", note("Opponents stay anonymous until this phase closes.")));
    }
    return [note("Mean regret ÷ G√T. Deeper blue is more regret; orange is below 0."), ...cards];
  });

  // Teams

  async function teamsPage(get, competition, id) {
    if (id) return teamPage(await get(`teams/${id}`), (await get("leaderboard")).boards, competition);
    const { teams } = await get("teams");
    teams.sort((a, b) => a.name.localeCompare(b.name));
    return [heading("Teams"),
      styled("div", "tiles", ...teams.map((team) => styled("div", "tile", teamLink(team.id, team.name))))];
  }

  function teamPage(team, boards, { phases }) {
    const standings = boards.flatMap((board) => board.rows.filter((row) => row.team === team.id).map((row) =>
      tile(`${board.phase} · ${boardTitle(board)}`,
        row.rank ? `Rank ${row.rank} of ${board.rows.filter((other) => other.rank).length}` : "Incomplete",
        row.rank ? `${fixed(row.score)} (${row.score_interval.map(fixed).join(" to ")})` : "")));
    const order = (match) => phases.findIndex(({ name }) => name === match.phase);
    const rows = team.matches.sort((a, b) => order(b) - order(a) || b.entry - a.entry).map((match) => [
      both(link(`matches/${match.id}`, match.game), small(`${match.phase} · ${match.kind}`)),
      both(match.bot, small(`${match.seat}, entry ${match.entry}`)), match.forfeited ? "forfeited" : "played"]);
    return [heading(team.name), styled("div", "tiles wide", ...standings),
      card("Matches", rows.length > 0 ? table(["Game", "Bot", "Outcome"], rows) : note("None yet."))];
  }

  // Matches

  const playerName = ({ team, bot }) => team?.name ?? bot;
  const versus = (match) => [element("bdi", {}, playerName(match.learner)), " v ", element("bdi", {}, playerName(match.adversary))];
  const occasion = (match) => (match.phase ? `${match.game} · ${match.phase} · ${match.kind}` : match.space);
  const ending = (match) => (match.voided ? "voided" : words(match.ending));
  const regret = (match) =>
    ("mean_regret" in match ? interval(match.mean_regret, Z95 * match.stderr) : (match.sealed ? "sealed" : "–"));

  async function matchesPage(get, competition, id) {
    if (id) return matchPage(get, await get(`matches/${id}`), competition);
    const [running, recent] = [(await get("running")).matches, (await get("matches")).matches];
    const playing = running.map((match) => styled("div", "tile", ...versus(match), small(occasion(match)),
      element("progress", { max: match.rounds, value: match.rounds_played }),
      small(`Round ${count(match.rounds_played)} of ${count(match.rounds)}`)));
    const rows = recent.map((match) => [
      both(link(`matches/${match.id}`, styled("span", "name", ...versus(match))), small(occasion(match))),
      figure(regret(match)), ending(match), when(match.ended)]);
    return [heading("Playing now"),
      playing.length > 0 ? styled("div", "tiles wide", ...playing) : note("No match is running."),
      card("Recent matches", rows.length > 0
        ? table(["Learner v adversary", "Mean regret", "Ending", "Ended"], rows, "matches") : note("None yet."))];
  }

  function curveCard({ curve }) {
    const plot = Charts.curves("Mean regret over the lanes, with its 95% interval");
    plot.show([{ label: "Mean regret", style: 0, points: curve.map(([round, mean, error]) => [round, mean, Z95 * error]) }]);
    return card("Regret", plot.node);
  }

  function linksCard(use) {
    if (!use) return card("Links used", note("Counting…"));
    const rows = use.links.slice(0, 10).map(({ tail, head, share }) => [`${tail} → ${head}`, `${(100 * share).toFixed(1)}%`]);
    return card("Links used", note(`From ${use.source} to ${use.target}, in rounds 1 to ${count(use.rounds)}.`),
      styled("div", "figures", routeMap(use), table(["Busiest links", "Share of routes"], rows)));
  }

  async function matchPage(get, match, competition) {
    const player = (label, { team, bot }) =>
      (team ? tile(label, competition ? teamLink(team.id, team.name) : team.name, bot ?? "") : tile(label, bot));
    return [heading(...versus(match)), note(`${occasion(match)} · ${when(match.ended)} · ${match.id}`),
      styled("div", "tiles", player("Learner", match.learner), player("Adversary", match.adversary),
        tile("Mean regret", regret(match)), tile("Ending", ending(match)),
        tile("Rounds", count(match.rounds_played), `in ${count(match.lanes)} lanes`), tile("Feedback", match.feedback)),
      ...match.forfeits.map(({ seat, round, rule }) => note(`The ${seat} forfeited in round ${count(round)}: ${words(rule)}.`)),
      match.sealed ? card("Sealed", note("Scores stay hidden until this phase closes.")) : "",
      match.curve ? curveCard(match) : "",
      match.members ? card("Against each panel member", table(["Member", "Mean regret", "÷ G√T"],
        match.members.map((member) => [member.name, number(member.mean_regret), fixed(member.scaled)]))) : "",
      match.has_links ? await get(`links/${match.id}`).then(linksCard, () => note("Its transcript cannot be read.")) : ""];
  }

  // Rules, and how to enter

  function gameTiles(game) {
    const panel = (label, members) => (members.length === 0 ? "" : tile(label,
      members.map(({ name, spec }) => spec ?? name).join(", "),
      members.some(({ spec }) => !spec) ? "Parameters stay secret while any phase uses them." : ""));
    return styled("div", "tiles wide",
      tile(game.name, [game.space, ...game.costs].join(" · "),
        `${game.feedback} feedback${game.oblivious ? ", oblivious adversary" : ""}`),
      tile("Length", `${count(game.rounds)} rounds`, `${game.lanes} lanes against each opponent`),
      tile("Clock", `${game.move_time} a move`, `${game.bank} in the bank, ${game.startup_time} to start`),
      panel("Learners meet", game.adversaries), panel("Adversaries meet", game.learners));
  }

  const SCORING = [
    "In each round the learner picks a decision while the adversary sets its costs. Regret is the learner's total loss, less that of the best fixed decision in hindsight.",
    "An entry meets the whole house panel in one match. Regret is divided by G√T, where T is the number of rounds and G bounds one round's regret, and averaged over each member's lanes.",
    "A learner scores its highest average, and an adversary its lowest. With several games, the score is the mean over them. The plain mean does not affect ranks.",
    "A short qualifier comes first, and failing it costs nothing. After it, every match counts, forfeits included. A team's latest entry stands, never its best.",
  ];

  function rulesPage(_, { phases }) {
    const terms = (phase) => [dates(phase), `Entries for each team and seat: ${phase.entries ?? "any number"}.`,
      phase.images ? "Entries are Docker images, which the host runs without a network." : "",
      phase.hidden ? "Scores are sealed until it closes." : "",
      phase.league ? "In its league, entries also meet other teams, and score their mean over the worst half." : ""];
    return [heading("Rules"), card("Scoring", ...SCORING.map((text) => element("p", {}, text))),
      ...phases.map((phase) => card(`Phase: ${phase.name}`, note(terms(phase).join(" ")), ...phase.games.map(gameTiles)))];
  }

  function snippet(text) {
    const code = element("pre", {}, text);
    // Browsers offer the clipboard only to HTTPS and to localhost.
    const copy = ({ target }) => navigator.clipboard.writeText(text).then(() => { target.textContent = "Copied"; });
    return both(code, navigator.clipboard ? element("button", { onclick: copy }, "Copy") : "");
  }

  const PYTHON_BOT = `import bandit_arena as ba


class MyBot(ba.Learner):
    def act(self):
        return self.game.example_decision


ba.enter(MyBot, invite="team.invite")`;

  const connectPage = () => [heading("Connect your bot"),
    note("Your host sends your team an invite file. Save it as team.invite, and keep it to yourselves: it holds the server's address and your token."),
    card("Try a built-in bot", note("This is a real entry, so try it in a practice phase."),
      snippet("arena play --invite team.invite --ranked --learner exp3ix")),
    card("In Python", note("This bot makes the same legal move in every round. Add observe(), and learn."), snippet(PYTHON_BOT)),
    card("In any language", note("Your program reads and writes JSON lines. For the other seat, write --as adversary."),
      snippet("arena play --invite team.invite --ranked --as learner -- ./my-bot")),
    note("If the command is broken off, run it again: it takes the unfinished entry up.")];

  // Routing and polling

  const PAGES = new Map([
    ["boards", ["Boards", boardsPage]], ["heat", ["Heat map", heatPage]], ["matches", ["Matches", matchesPage]],
    ["teams", ["Teams", teamsPage]], ["rules", ["Rules", rulesPage]], ["connect", ["Connect", connectPage]]]);

  class NotFound extends Error {}

  async function fetchText(path) {
    const reply = await fetch(`api/${path}`);
    if (reply.status === 404) throw new NotFound();
    if (!reply.ok) throw new Error(reply.statusText);
    return reply.text();
  }

  // The page at `hash`, with the replies that it was drawn from. `known` holds some already.
  async function compose(hash, known) {
    const replies = new Map(known);
    const get = async (path) => {
      if (!replies.has(path)) replies.set(path, await fetchText(path));
      return JSON.parse(replies.get(path));
    };
    const competition = await get("competition");
    const [, asked, id = ""] = hash.split("/");
    const name = competition ? (PAGES.has(asked) ? asked : "boards") : "matches";
    let nodes;
    try {
      nodes = await PAGES.get(name)[1](get, competition, name === asked ? encodeURIComponent(id) : "");
    } catch (error) {
      if (!(error instanceof NotFound)) throw error;
      nodes = [card("Not found", note("There is no such team or finished match."))];
    }
    return { hash, replies, competition, name, nodes };
  }

  let shown = null;

  function show(view) {
    const { competition, name, nodes } = view;
    document.title = byId("title").textContent = competition?.name ?? "Matches";
    byId("summary").textContent = competition?.description ?? "What this server is refereeing.";
    byId("menu").replaceChildren(...[...PAGES].filter(([path]) => competition || path === "matches")
      .map(([path, [label]]) => tab(path, path === name, label)));
    byId("page").replaceChildren(...nodes);
    if (shown?.hash !== view.hash) scrollTo(0, 0);
    byId("page").dataset.hash = view.hash;
    shown = view;
  }

  // An unchanged page is left alone, and keeps its selection and its charts.
  async function refresh() {
    const { hash } = location;
    try {
      const old = shown?.hash === hash ? [...shown.replies] : [];
      const fresh = await Promise.all(old.map(async ([path]) => [path, await fetchText(path).catch(() => null)]));
      if (old.length === 0 || old.some(([, text], i) => text !== fresh[i][1])) {
        const view = await compose(hash, fresh.filter(([, text]) => text !== null));
        if (hash === location.hash) show(view);
      }
      Object.assign(byId("pulse"), { className: "", textContent: "● live" });
    } catch (error) {
      Object.assign(byId("pulse"), { className: "lost", textContent: "reconnecting…" });
      console.warn(error);
    }
  }

  async function poll() {
    if (!document.hidden || !shown) await refresh();
    setTimeout(poll, POLL_MS);
  }

  addEventListener("hashchange", refresh);
  poll();
})();
