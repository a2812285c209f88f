(() => {
  const part = (id) => document.getElementById(id);
  const games = JSON.parse(part("games").textContent);
  const [chooser, seat, slider, board, list] = ["game", "view", "move", "board", "steps"].map(part);
  let game;
  let views = [];

  async function open() {
    const wanted = (game = games[chooser.selectedIndex]);
    const bytes = Uint8Array.from(atob(game.views), (letter) => letter.charCodeAt(0));
    const unpacked = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    if (wanted !== game) return;
    const chosen = Math.max(0, Math.min(seat.selectedIndex, unpacked.length - 1));
    views = unpacked;
    seat.replaceChildren(...views.map((view) => new Option(view.name)));
    seat.selectedIndex = chosen;
    slider.max = views[0]?.steps.length ?? 0;
    slider.value = game.failure ? slider.max : 0;
    for (const key of ["about", "failure", "outcome"]) part(key).textContent = game[key];
    list.start = game.skipped + 1;
    listSteps();
  }

  function listSteps() {
    const made = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent, ...more });
    const item = (text, index) => {
      const [move, ...result] = text.split("  ");
      const line = made("li", move, { onclick: () => go(index + 1) });
      line.append(made("small", result.join(" ")));
      return line;
    };
    list.replaceChildren(...(views[seat.selectedIndex]?.steps ?? []).map(item));
    go(slider.valueAsNumber);
  }

  function go(wanted) {
    slider.value = wanted;
    const move = slider.valueAsNumber;
    board.innerHTML = views[seat.selectedIndex]?.boards[move] ?? "This game could not begin.";
    board.classList.toggle("failed", Boolean(game.failure) && slider.value === slider.max);
    part("count").textContent = `${game.skipped + move} / ${game.skipped + Number(slider.max)}`;
    [...list.children].forEach((item, index) => (item.ariaCurrent = index === move - 1));
    list.scrollTop = (list.children[move - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  function follow() {
    const number = Number(location.hash.match(/^#game-(\d+)$/)?.[1]);
    if (games[number - 1]) {
      chooser.selectedIndex = number - 1;
      open().then(() => part("viewer").scrollIntoView());
    } else if (!game) open();
  }

  chooser.onchange = () => (location.hash = `game-${chooser.selectedIndex + 1}`);
  seat.onchange = listSteps;
  slider.oninput = () => go(slider.valueAsNumber);
  part("back").onclick = () => go(slider.valueAsNumber - 1);
  part("on").onclick = () => go(slider.valueAsNumber + 1);
  onkeydown = ({ key, target }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step && !target.matches("input, select")) go(slider.valueAsNumber + step);
  };
  onhashchange = follow;
  follow();
})();
