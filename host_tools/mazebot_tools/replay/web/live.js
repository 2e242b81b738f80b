// Under `mazebot run --live`: fetches the run again and again, as it grows.

const FETCH_EVERY_MS = 300;

async function fetchMore() {
  const { run: latest, ended } = await (await fetch("data")).json();
  if (latest) update(latest);
  if (!ended) setTimeout(fetchMore, FETCH_EVERY_MS);
}

fetchMore();
