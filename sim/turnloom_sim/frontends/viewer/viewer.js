(() => {
  const part = (id) => document.getElementById(id);
  const made = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent, ...more });
  const games = JSON.parse(part("games").textContent);
  const [chooser, seat, slider, board, list] = ["game", "view", "move", "board", "steps"].map(part);
  let game;
  let drawn = { views: [] };

  const view = () => drawn.views[seat.selectedIndex];
  const isReferee = () => view()?.seat == null;
  const named = (text, most = Infinity) => text.replace(/Player (\d+)/g, (said, number) => {
    const name = game.names[number - 1] ?? said;
    return name.length > most ? `…${name.slice(1 - most)}` : name;
  });

  async function open() {
    const wanted = games[chooser.selectedIndex];
    const bytes = Uint8Array.from(atob(wanted.drawn), (letter) => letter.charCodeAt(0));
    const unpacked = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    if (wanted !== games[chooser.selectedIndex]) return;
    const chosen = Math.max(0, Math.min(seat.selectedIndex, unpacked.views.length - 1));
    [game, drawn] = [wanted, unpacked];
    seat.replaceChildren(...drawn.views.map((each) => new Option(game.names[each.seat] ?? "Referee")));
    seat.selectedIndex = chosen;
    slider.max = view()?.steps.length ?? 0;
    list.start = game.skipped + 1;
    go(game.failure ? slider.max : 0);
  }

  // A seat is told nothing of what is still to come, as a later move may give a secret away.
  function listSteps(done) {
    const steps = view()?.steps ?? [];
    list.replaceChildren(...steps.slice(0, isReferee() ? Infinity : done).map((step, index) => {
      const who = game.names.length > 1 ? `${game.names[step.seat]} ` : "";
      const line = made("li", who + named(step.text), { onclick: () => go(index + 1), ariaCurrent: index === done - 1 });
      if (step.move) line.append(made("code", step.move));
      if (step.note) line.append(made("q", step.note));
      return line;
    }));
    list.scrollTop = (list.children[done - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  function drawBoard(move) {
    board.innerHTML = view()?.boards[move].map((line) => drawn.lines[line]).join("\n") ?? "This game could not begin.";
    const texts = document.createTreeWalker(board, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = named(texts.currentNode.data, 12);
    const current = board.querySelector("[data-current]");
    board.scrollTop = current ? current.getBoundingClientRect().top - board.getBoundingClientRect().top + board.scrollTop - board.clientHeight / 2 : 0;
  }

  function go(wanted) {
    slider.value = wanted;
    const move = slider.valueAsNumber;
    const atEnd = slider.value === slider.max;
    const mayKnow = isReferee() || (atEnd && view().seat === drawn.mover);
    const failure = mayKnow ? `${game.failure} ${drawn.lastNote ?? ""}`.trim() : atEnd ? "The game stopped here." : "";
    drawBoard(move);
    listSteps(move);
    board.classList.toggle("failed", Boolean(game.failure) && atEnd);
    part("count").textContent = `${game.skipped + move} / ${game.skipped + Number(slider.max)}`;
    part("about").textContent = isReferee() ? game.about : "";
    part("failure").textContent = game.failure && failure;
    part("outcome").textContent = isReferee() || atEnd ? game.outcome : "";
  }

  function follow(address) {
    const number = Number(address.match(/#game-(\d+)$/)?.[1]);
    const refused = games.findIndex((each) => each.isRefused);
    if (games[number - 1]) {
      chooser.selectedIndex = number - 1;
      open().then(() => part("viewer").scrollIntoView());
    } else if (!game && games.length) {
      chooser.selectedIndex = Math.max(0, refused < 0 ? games.findIndex((each) => each.failure) : refused);
      open();
    }
  }

  chooser.onchange = () => {
    history.replaceState(null, "", `#game-${chooser.selectedIndex + 1}`);
    open();
  };
  seat.onchange = slider.oninput = () => go(slider.valueAsNumber);
  part("back").onclick = () => go(slider.valueAsNumber - 1);
  part("on").onclick = () => go(slider.valueAsNumber + 1);
  // Left and right always step. Up and down are left to a dropdown that has the focus.
  onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !game || event.altKey || event.metaKey) return;
    event.preventDefault();
    go(slider.valueAsNumber + step);
  };
  // A link to the game that is open already changes no address.
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === location.hash) follow(location.hash);
  });
  onhashchange = () => follow(location.hash);
  follow(location.hash);
})();
