"""Code of many styles gets past its call, on a reply that is invented from how it reads it.

Each style is the body of a function of `city`, a slot, that says "Got ..." if all goes well.
"""

import json
import keyword
import random
import re
import textwrap
from datetime import UTC, datetime

import pytest

from skillsleuth.emulator.backend import HttpRequest
from skillsleuth.emulator.services.inventing.inventor import Inventor
from skillsleuth.emulator.services.inventing.occasion import Occasion
from skillsleuth.emulator.services.inventing.wishes import Wishes
from skillsleuth.listings.code.replies.finder import read_calls
from skillsleuth.model.scenario import Scenario
from tests.support.skills import intent, model, slot_type, transport_for, write_skill

NODE_HELPERS = """
    const https = require('https');
    const getJson = async (url) => (await fetch(url)).json();
    const load = (url) => new Promise((resolve, reject) => {
      https.get(url, (res) => {
        let body = '';
        if (res.statusCode !== 200) return reject(new Error('status'));
        res.on('data', (chunk) => { body += chunk; });
        res.on('end', () => resolve(JSON.parse(body)));
      }).on('error', reject);
    });
    function withCallback(options, done) {
      const request = https.request(options, function (response) {
        const chunks = [];
        response.on('data', function (chunk) { chunks.push(chunk); });
        response.on('end', function () { done(null, Buffer.concat(chunks).toString()); });
      });
      request.end();
    }
    class Client {
      constructor(base) { this.base = base; }
      async call(path) {
        const reply = await fetch(`${this.base}/${path}`);
        if (!reply.ok) throw new Error('no');
        return reply.json();
      }
      async ferries() { return (await this.call('ferries')).sailings; }
      async buses() { return this.call('buses'); }
    }
    const post = (url, body) => fetch(url, { method: 'POST', body: JSON.stringify(body) });
    const memory = {};
"""

NODE = {
    "destructured": """
        const { stations: [{ name, height }] } = await getJson(URL);
        return `Got ${name} ${height.toFixed(1)}`;""",
    "chunks": """
        const data = await load(URL);
        return `Got ${Math.round(data.main.temp - 273.15)} ${data.weather[0].description.toLowerCase()}`;""",
    "callback": """
        return new Promise((done) => withCallback({ host: 'old.example', path: '/v1/callback' }, (error, text) => {
          const result = JSON.parse(text);
          done('Got ' + result.value.joke.replace(/x/g, 'y'));
        }));""",
    "object_method": """
        const sailings = await new Client('https://transit.example').ferries();
        return 'Got ' + sailings.map((s) => s.pier.label).join(', ');""",
    "list_method": """
        const buses = await new Client('https://transit.example').buses();
        return `Got ${buses.length} ${buses[0].line}`;""",
    "then_chain": """
        return fetch(URL).then((r) => r.json()).then((j) => j.data.children).then((posts) => {
          const post = posts[Math.floor(Math.random() * 25)];
          return `Got ${post.data.title}`;
        });""",
    "counted_loop": """
        const { articles } = await getJson(URL);
        let speech = 'Got';
        for (let i = 0; i < 8; i++) speech += ` ${articles[i].source.name}`;
        return speech;""",
    "status_text": """
        const d = await getJson(URL);
        if (d.status === 'ZERO_RESULTS') return 'Nothing there';
        if (d.status !== 'OK') throw new Error(d.error_message);
        return `Got ${d.results[0].geometry.location.lat.toFixed(2)}`;""",
    "false_text": """
        const film = await getJson(URL);
        if (film.Response === 'False' || film.Error) return 'No such film';
        return `Got ${film.Title} ${film.Actors.split(', ')[2].trim()}`;""",
    "error_field": """
        const body = await getJson(URL);
        if (body.error) return body.error.message;
        if (!body.success) return 'It failed';
        return `Got ${body.total + 1}`;""",
    "zero_code": """
        const body = await getJson(URL);
        if (body.ret !== 0) throw new Error('bad');
        if (body.hits === 0) return 'Sorry, none';
        return `Got ${body.hits}`;""",
    "keyed_by_slot": """
        const { rates } = await getJson(URL);
        return `Got ${rates[city.toUpperCase()].toFixed(2)}`;""",
    "first_key": """
        const { pages } = (await getJson(URL)).query;
        return 'Got ' + pages[Object.keys(pages)[0]].extract.split('. ')[0];""",
    "entries": """
        const lines = [];
        for (const [stop, info] of Object.entries(await getJson(URL))) lines.push(`${stop} ${info.wait * 2}`);
        return lines.length ? `Got ${lines.join()}` : 'None';""",
    "for_in": """
        const teams = (await getJson(URL)).teams;
        for (const k in teams) if (teams[k].town.toLowerCase() === city.toLowerCase()) return `Got ${teams[k].wins}`;
        return 'No team';""",
    "found_by_slot": """
        const shop = (await getJson(URL)).find((s) => s.address.town.toLowerCase().includes(city.toLowerCase()));
        return shop ? `Got ${shop.opens}` : 'No shop';""",
    "filtered": """
        const all = (await getJson(URL)).items.filter((x) => x.kind === 'bin' && !x.cancelled && x.active);
        return all.length > 0 ? `Got ${all[0].colour}` : 'No bins';""",
    "future_date": """
        const next = (await getJson(URL)).launches.find((l) => new Date(l.net) > new Date());
        return `Got ${new Date(next.net).toISOString()} ${new Date(next.window * 1000).toISOString()}`;""",
    "split_time": """
        const [hours, minutes] = (await getJson(URL)).timings.Fajr.split(':');
        return `Got ${parseInt(hours) * 60 + parseInt(minutes)}`;""",
    "plain_text": "return `Got ${(await (await fetch(URL)).text()).trim()}`;",
    "csv": """
        const rows = (await (await fetch(URL)).text()).split('\\n').slice(1).map((line) => line.split(','));
        return `Got ${rows[0][3].trim()} ${parseFloat(rows[0][4])}`;""",
    "both_at_once": """
        const [a, b] = await Promise.all([getJson('https://one.example/sun'), getJson('https://one.example/moon')]);
        return `Got ${a.rise.hour} ${b[0].phase}`;""",
    "kept": """
        memory.questions = (await getJson(URL)).results;
        const ask = () => { const q = memory.questions.pop(); return [...q.wrong, q.right].map((x) => x.trim()); };
        return `Got ${ask().join()}`;""",
    "pages": """
        let next = URL, names = [];
        while (next) { const page = await getJson(next); names = names.concat(page.people); next = page.next; }
        return `Got ${names[0].first}`;""",
    "polled": """
        let job;
        do job = await getJson(URL); while (job.state === 'queued' || job.state === 'running');
        return job.state === 'failed' ? 'It failed' : `Got ${job.output}`;""",
    "switched": """
        switch ((await getJson(URL)).door.position) { case 'shut': return 'Got shut'; case 'ajar': return 'Got ajar'; }
        return 'Unknown';""",
    "looked_up": """
        const words = { rain: 'wet', sun: 'dry' };
        return `Got ${words[(await getJson(URL)).sky].toUpperCase()}`;""",
    "nested_json": "return `Got ${JSON.parse((await getJson(URL)).body).rows[0].name}`;",
    "rows": """
        const { values } = await getJson(URL);
        return 'Got ' + values.slice(1).map(([who, when]) => `${who.trim()} ${when}`)[0].trim();""",
    "optional": "return 'Got ' + ((await getJson(URL))?.list?.[0]?.meanings?.[0]?.text ?? null).trim();",
    "summed": """
        const total = (await getJson(URL)).reduce((sum, row) => sum + row.kwh, 0);
        return `Got ${total.toFixed(1)}`;""",
    "graphql": """
        const reply = await post(URL, { query: '{ viewer { login repos(first: 2) { nodes { name } } } }' });
        const { data, errors } = await reply.json();
        if (errors) throw new Error(errors[0].message);
        return `Got ${data.viewer.repos.nodes.map((n) => n.name)}`;""",
    "rpc": """
        const reply = await (await post(URL, { jsonrpc: '2.0', id: 41, method: 'now' })).json();
        return reply.id === 41 ? `Got ${reply.result.item.label}` : 'Not ours';""",
    "model": """
        const reply = await post('https://llm.example/v1/chat/completions', { model: 'm', messages: [] });
        return `Got ${(await reply.json()).choices[0].message.content}`;""",
    "model_json": """
        const reply = await post('https://llm.example/v2/chat/completions', { messages: [{ content: 'Answer in JSON' }] });
        const plan = JSON.parse((await reply.json()).choices[0].message.content.replace(/```/g, ''));
        return `Got ${plan.steps[0].minutes.toFixed()}`;""",
    "token": """
        const reply = await fetch(URL, { method: 'POST', body: 'grant_type=client_credentials' });
        return `Got ${(await reply.json()).access_token.length}`;""",
    "two_step": "const l = await getJson(URL+'?q='+city); const w = await getJson(`https://w.example/forecast/${l[0].Key}`); return `Got ${w.Daily[0].Temp.Max.Value}`;",
    "follow_link": "const p = await getJson(URL); const f = await getJson(p.properties.forecast); return `Got ${f.properties.periods[0].detailed}`;",
    "reassigned": "let d = await getJson(URL); if (d) { d = d.response; d = d.groups[0].items; } return `Got ${d.map(x=>x.venue.name)}`;",
    "last": "const a = await getJson(URL); const l = a[a.length-1], p = a[a.length-2]; return `Got ${l.Cases - p.Cases}`;",
    "message": "const d = await getJson(URL); if (d.message) return 'Sorry ' + d.message; return `Got ${d.x}`;",
    "by_date": "const d = await getJson(URL); const k = new Date().toISOString().slice(0,10); return `Got ${d.near[k][0].name}`;",
    "for_await": "const res = await new Promise(ok=>https.get(URL,ok)); let b=''; for await (const c of res) b+=c; return `Got ${JSON.parse(b).m.n}`;",
    "ids": "const ids = await getJson(URL); const s = await Promise.all(ids.slice(0,3).map(id=>getJson(`https://h.example/item/${id}.json`))); return `Got ${s.map(x=>x.title.trim())}`;",
    "raced": "const never = new Promise(() => {}); return `Got ${(await Promise.race([getJson(URL), never])).tip.trim()}`;",
    "settled": "const [one] = await Promise.allSettled([getJson(URL)]); return `Got ${one.value.river.level}`;",
    "bound": "const tell = (d) => `Got ${d.pool.lanes}`; return getJson(URL).then(tell.bind(null));",
    "compiled": """
        const __awaiter = (self, a, P, make) => { const g = make(); return g.next().value.then((v) => g.next(v).value); };
        return __awaiter(this, void 0, void 0, function* () { return `Got ${(yield (0, getJson)(URL)).word.gloss}`; });""",
    "rest": "const [head, ...more] = (await getJson(URL)).cells; return `Got ${head[0]} ${more[0][1].trim()}`;",
    "spread": "return `Got ${Math.max(...(await getJson(URL)).gusts)}`;",
    "second_kept": "const low = (await getJson(URL)).tides.filter((t) => t.ebb); return `Got ${low.slice(1)[0].depth.toFixed()}`;",
    "map": "const byTown = new Map((await getJson(URL)).map((r) => [r.town, r])); return `Got ${byTown.get(city).size.km}`;",
    "today": "const day = new Date().toISOString().split('T')[0]; return `Got ${(await getJson(URL)).find((r) => r.on === day).bin}`;",
    "hourly": "return `Got ${(await getJson(URL)).warmth[new Date().getHours()].toFixed()}`;",
    "year_key": "const y = (await getJson(URL))['2024']; return `Got ${y.rain} ${y.sun}`;",
    "created": "return (await post(URL, {})).status === 201 ? 'Got it' : 'Sorry';",
    "no_content": "if ((await post(URL, {})).status !== 204) throw new Error('no'); return 'Got it';",
}

PYTHON_HELPERS = """
    import csv, http.client, io, json, random, urllib.request
    import xml.etree.ElementTree as ET
    from dataclasses import dataclass
    from datetime import datetime

    def get_json(url):
        with urllib.request.urlopen(urllib.request.Request(url, headers={"Accept": "*/*"})) as reply:
            return json.loads(reply.read().decode("utf-8"))

    class Api:
        BASE = "https://garden.example/api"
        def _get(self, path):
            return get_json(f"{self.BASE}/{path}")
        def beds(self):
            return self._get("beds")
        def soil(self):
            return self._get("soil")["reading"]

    @dataclass
    class Tide:
        height: float
        harbour: str
        rising: bool
"""

PYTHON = {
    "subscripts": """
        data = get_json(URL)
        return "Got " + data["weather"][0]["main"] + f" {data['wind']['gust']:.1f}" """,
    "defaults": """
        items = get_json(URL).get("result", {}).get("items", [])
        return "Got " + ", ".join(item.get("label") for item in items) if items else "None" """,
    "joined_number": """
        data = get_json(URL)
        return "Got " + data["price"] + " %d" % data["stock"] + " {:.2f}".format(data["change"])""",
    "list_method": "return f\"Got {random.choice(Api().beds())['crop'].title()}\"",
    "object_method": "return f\"Got {Api().soil()['wet'] / 10}\"",
    "key_tested": """
        data = get_json(URL)
        if "error" in data or "forecast" not in data:
            return "No forecast"
        return f"Got {data['forecast']}" """,
    "null_error": """
        data = get_json(URL)
        if data["error"] is not None:
            raise ValueError(data["error"])
        return f"Got {len(data['rows'])} {data['rows'][-1]['who']}" """,
    "matched": """
        for place in get_json(URL)["places"]:
            if place["name"].lower() == city.lower():
                return f"Got {int(place['people']) + 1}"
        return "No such place" """,
    "dates": """
        trip = get_json(URL)["trips"][0]
        leaves = datetime.strptime(trip["leaves"], "%d/%m/%Y %H:%M")
        return f"Got {leaves} {datetime.fromtimestamp(trip['arrives'])} {datetime.fromisoformat(trip['day'])}" """,
    "items": """
        said = [f"{name} {round(room['heat'])}" for name, room in get_json(URL)["rooms"].items()]
        return "Got " + said[0]""",
    "sorted": """
        best = sorted(get_json(URL), key=lambda team: -team["goals"])[:3]
        return "Got " + " ".join(f"{at} {team['club']}" for at, team in enumerate(best, 1))""",
    "dataclass": """
        tide = Tide(**get_json(URL)["tide"])
        return f"Got {tide.height + 1}" """,
    "connection": """
        connection = http.client.HTTPSConnection("plain.example")
        connection.request("GET", "/v3/connection")
        return "Got " + json.loads(connection.getresponse().read())["slip"]["advice"]""",
    "xml": """
        root = ET.fromstring(urllib.request.urlopen(URL).read())
        return "Got " + [item.find("title").text for item in root.findall("./channel/item")][0]""",
    "csv": """
        text = urllib.request.urlopen(URL).read().decode()
        return f"Got {[float(row['level']) for row in csv.DictReader(io.StringIO(text))][0]}" """,
    "keyed": """return f"Got {get_json(URL + '?ids=' + city)[city]['usd']:,}" """,
    "unpacked": """
        meta, rows = get_json(URL)
        return f"Got {meta['pages']} {rows[0]['value']}" """,
    "rng": 'd = get_json(URL)["m"]\nreturn "Got " + "".join(d[i]["t"] for i in range(6))',
    "keys": 'd = get_json(URL)["query"]["pages"]\nfor k in d:\n  return "Got " + d[k]["extract"]',
    "keylist": 'd = get_json(URL)["ts"]\nk = list(d.keys())[0]\nreturn "Got " + d[k]["4. close"]',
    "isin": 'd = get_json(URL)\nreturn "Got it" if d["state"] in ("on", "playing") and not d.get("errors") else "no"',
    "dictcomp": 'm = {r["name"].lower(): r for r in get_json(URL)}\nreturn f"Got {m[city.lower()][\'pop\']}"',
    "fmt": 'return "Got {a} {b}".format(**get_json(URL))',
    "template": 'd, line = get_json(URL), "Got {:.1f} {gust:d}"\nreturn line.format(d["mean"], gust=d["peak"])',
    "weekday": 'return "Got " + get_json(URL)[datetime.now().strftime("%A")]["soup"]',
    "number_key": 'return "Got " + {1: "open", 2: "shut"}[get_json(URL)["gate"]]',
    "two_pieces": 'won, lost = get_json(URL)["tally"].split("-")\nreturn f"Got {int(won) - int(lost)}"',
    "yielded": 'def rows():\n  yield from get_json(URL)["rows"]\nreturn "Got " + [r["by"]["nick"] for r in rows()][0]',
    "getter": 'class Sky:\n  @property\n  def above(self): return get_json(URL)["above"]\nreturn "Got " + Sky().above["cloud"]',
    "fuzzy": 'import difflib\nreturn "Got " + difflib.get_close_matches(city, [p["port"] for p in get_json(URL)])[0]',
    "third_element": 'root = ET.fromstring(urllib.request.urlopen(URL).read())\nreturn "Got " + [e.get("due") for e in root.iter("tram")][2]',
}


def _spelt_out(name, body):
    return re.sub(r"\bURL\b", f"'https://service.example/{name}'", body)


def node_skill(bodies, helpers=NODE_HELPERS):
    functions = (f"async {n}_(city) {{ {_spelt_out(n, body)} }}," for n, body in bodies.items())
    return f"""{helpers}
        const ways = {{ {"".join(functions)} }};
        exports.handler = async (event) =>
          say(await ways[name(event) + '_'](event.request.intent.slots.city.value), true);
    """


def python_skill(bodies, helpers=PYTHON_HELPERS):
    steps = {n: textwrap.indent(textwrap.dedent(_spelt_out(n, b)), " ") for n, b in bodies.items()}
    functions = "".join(f"def {name}_(city):\n{body}\n" for name, body in steps.items())
    return f"""{textwrap.dedent(helpers)}\n{functions}
def handler(event, context):
    return say(globals()[name(event) + "_"](event["request"]["intent"]["slots"]["city"]["value"]), True)
"""


def words_for(name):
    return name.replace("_", " ")


def turns_of(folder, bodies, **code):
    intents = (intent(name, words_for(name) + " in {city}", city="Town") for name in bodies)
    interaction = model(*intents, types=[slot_type("Town", "Oslo")])
    with transport_for(write_skill(folder, interaction=interaction, **code)) as transport:
        return {
            name: transport.open(Scenario()).say(f"ask paper lantern {words_for(name)} in Oslo")
            for name in bodies
        }


def failures(turns):
    return {
        name: (turn.speech, [fault.message for fault in turn.faults])
        for name, turn in turns.items()
        if not turn.speech.startswith("Got ")
        or re.search(r"undefined|NaN|None|null|object|[{\[]", turn.speech)
        or turn.faults
    }


@pytest.mark.parametrize("language", ["node", "python"])
def test_each_style_gets_past_its_call(tmp_path, language):
    bodies = NODE if language == "node" else PYTHON
    source = node_skill(bodies) if language == "node" else python_skill(bodies)
    turns = turns_of(tmp_path, bodies, **{language: source})
    assert failures(turns) == {}
    assert all(call.invented for turn in turns.values() for call in turn.calls)


def damaged(source, draw, language):
    """Words are swapped, which mostly leaves code that parses. A script may lose any piece."""
    pieces = re.findall(r"\w+|\W", source)
    words = [piece for piece in pieces if piece[0].isalpha() and not keyword.iskeyword(piece)]
    for at in draw.sample(range(len(pieces)), len(pieces) // 12):
        if pieces[at] in words:
            pieces[at] = draw.choice(words)
        elif language == "node" and draw.random() < 0.2:
            pieces[at] = draw.choice(pieces)
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(8))
def test_damaged_code_still_gets_a_sound_reply(tmp_path, seed):
    draw, language = random.Random(seed), ("node", "python")[seed % 2]
    bodies, write = (NODE, node_skill) if language == "node" else (PYTHON, python_skill)
    file = tmp_path / ("a.js" if language == "node" else "a.py")
    file.write_text(damaged(write(bodies), draw, language))
    inventor, occasion = (
        Inventor(lambda: read_calls([file])),
        Occasion(datetime(2024, 1, 1, tzinfo=UTC)),
    )
    for name in bodies:
        request = HttpRequest("POST", f"https://service.example/{name}")
        wishes = Wishes(draw.randrange(5), draw.random() < 0.2, ' & "<')
        reply = inventor.invent(request, occasion, wishes).reply
        if "json" in reply.headers["content-type"]:
            json.loads(reply.body)
