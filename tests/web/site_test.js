// Uses the live site in Chromium and in Firefox, and holds its screens against the native program's.
// .ci/web runs this, with BUILD naming the folder that has `warploom` and `web`.
import assert from "node:assert/strict";
import {execFileSync} from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import {after, before, describe, test} from "node:test";
import {gzipSync} from "node:zlib";
import puppeteer from "puppeteer-core";

const BUILD = process.env.BUILD, SOURCE = process.env.SOURCE;
const LAPTOP = {width: 1280, height: 720}, UPRIGHT = {width: 360, height: 660}, SIDEWAYS = {width: 844, height: 360};
const TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"};
const BROWSERS = {
    chrome: {executablePath: "/usr/bin/chromium", args: ["--disable-background-networking", ...process.getuid() ? [] : ["--no-sandbox"]]},
    firefox: {executablePath: "/usr/bin/firefox-esr"},
};
const HOSTILE = "<img src=x onerror=alert(1)></text><b>&amp;";
const SQUARES = `[scenario]\ntitle = ${HOSTILE}\n[array.x]\nlength = 32\nfile = x.txt\n[kernel]\nthreads = 32\ncode = ld.f32 a, x[%tid.x]\n`;
const LECTURERS = {"/scenarios/list.txt": "# mine\nmine.ini x.txt\n", "/scenarios/mine.ini": SQUARES, "/scenarios/x.txt": "77\n".repeat(32)};

const pictures = new Map();
const warploom = (...words) => execFileSync(`${BUILD}/warploom`, words, {encoding: "utf8"});
function nativePicture(words) {
    if (!pictures.has(String(words)))
        pictures.set(String(words), warploom("frame", "--svg", "--theme", "dark", ...words));
    return pictures.get(String(words));
}

const server = http.createServer(({url}, response) => {
    const file = path.join(BUILD, "web", url === "/" ? "index.html" : path.normalize(url));
    const body = LECTURERS[url] ?? (fs.existsSync(file) ? fs.readFileSync(file) : null);
    response.writeHead(body ? 200 : 404, {"Content-Type": TYPES[path.extname(file)] ?? "text/plain"}).end(body);
});
before(() => new Promise(done => server.listen(0, "127.0.0.1", done)));
after(() => server.close().closeAllConnections());

test("the site has under 1 MB compressed", () => {
    const files = fs.readdirSync(`${BUILD}/web`).filter(name => path.extname(name));
    assert.ok(files.reduce((sum, name) => sum + gzipSync(fs.readFileSync(`${BUILD}/web/${name}`)).length, 0) < 1e6);
});

for (const [name, options] of Object.entries(BROWSERS)) describe(name, () => {
    let browser, page;
    before(async () => browser = await puppeteer.launch({browser: name, ...options}));
    after(() => browser.close());

    async function visit(hash, size = LAPTOP) {
        await page?.close();
        page = await browser.newPage();
        page.setDefaultTimeout(20000);
        await page.setViewport(size);
        await page.goto(`http://127.0.0.1:${server.address().port}/${hash}`);
    }
    const textOf = selector => page.$eval(selector, element => element.value ?? element.textContent);
    const until = (check, ...values) => page.waitForFunction(check, {polling: 5}, ...values).catch(async () =>
        assert.fail(`never ${check} for ${String(values).slice(0, 80)} at ${page.url()}:\n${await textOf("#spoken")}${await textOf("#failure")}`));
    const shows = (text, selector = "#spoken") =>
        until((text, selector) => document.querySelector(selector)?.textContent.includes(text), text, selector);
    const addressWith = async text => (await until(text => location.hash.includes(text), text), page.evaluate(() => location.hash));
    const screenSize = () => page.$eval("#screen svg", ({viewBox: {baseVal: {width, height}}}) => `${width / 9 - 2}x${height / 18 - 1}`);
    const showsAsNative = async (...words) => until(svg => {
        const expected = Object.assign(document.createElement("div"), {innerHTML: svg});
        return document.querySelector("#screen svg").innerHTML === expected.firstElementChild.innerHTML;
    }, nativePicture([...words, "--size", await screenSize()]));
    async function edit(change) {
        await page.$eval("#text", (element, value) => element.value = value, change(await textOf("#text")));
        await page.click("#run");
    }

    test("every step of every lesson is the native program's", async () => {
        await visit("");
        await shows("What is a warp?", "#bundled");
        const lessons = await page.$$eval("#bundled a", links => links.map(link => link.hash.split("=")[1]));
        assert.deepEqual(lessons, warploom("list").split("\n\n")[0].split("\n").slice(1).map(line => line.trim().split(" ")[0]));
        await page.click("#bundled a");
        await shows("cycle");
        for (const lesson of lessons)
            for (const [, step] of warploom("show", lesson).matchAll(/^\[step\.(.*)\]/gm)) {
                await page.evaluate(hash => location.hash = hash, `lesson=${lesson}&step=${step}`);
                await showsAsNative(lesson, "--step", step);
            }
    });

    test("keys, the mouse and knobs work, and the address holds them", async () => {
        await visit("#lesson=two-fetch-units");
        await shows("cycle 0");
        await page.keyboard.type(":memory.latency=40\ng12\n");
        await page.keyboard.press("ArrowRight");
        await page.keyboard.press("ArrowDown");
        await shows("cycle 13");
        const tab = await page.evaluate(() => {
            const column = document.getElementById("spoken").textContent.split("\n")[1].indexOf("timeline") + 2;
            const picture = document.querySelector("#screen svg"), box = picture.getBoundingClientRect();
            const scale = box.width / picture.viewBox.baseVal.width;
            return [box.left + 9 * (column + 1) * scale, box.top + 36 * scale];
        });
        await page.mouse.click(...tab);
        const address = await addressWith("view=timeline"), screen = await textOf("#spoken");
        assert.match(address, /set=memory.latency%3D40.*cycle=13.*warp=1/);
        await visit(address);
        await shows(screen.split("\n").slice(0, 12).join("\n"));
    });

    test("steps play, lead into the next lesson, and Back returns", async () => {
        const steps = [...warploom("show", "what-is-a-warp").matchAll(/^\[step\.(.*)\]/gm)].map(([, step]) => step);
        await visit(`#lesson=what-is-a-warp&step=${steps.at(-2)}`);
        await shows("cycle");
        await page.click("#next");
        await showsAsNative("what-is-a-warp", "--step", steps.at(-1));
        await page.keyboard.press("PageDown");
        await addressWith("lesson=two-fetch-units");
        await page.evaluate(() => history.back());
        await showsAsNative("what-is-a-warp", "--step", steps.at(-1));
    });

    test("an edit reruns, has its errors on their lines, and travels in the link", async () => {
        await visit("#lesson=cuda-saxpy");
        await shows("cycle");
        await page.click("#edit");
        await edit(text => `[kernel]\n\nthraeds = 3\n${text}`);
        await shows("Line 3: ", "#problem");
        assert.equal(await textOf("#numbers .bad"), "3");
        await edit(text => text.replace("[kernel]\n\nthraeds = 3\n", "").replace(/^title = .*/m, `title = é ${HOSTILE}`));
        await shows(`é ${HOSTILE}`);
        await until(() => document.getElementById("problem").hidden);
        await new Promise(done => setTimeout(done, 300));
        await visit(await addressWith("text="));
        await shows(HOSTILE, "#screen");
        assert.equal(await page.$("img, b"), null);
    });

    test("a lecturer's scenario is listed, and runs with its files", async () => {
        await visit("");
        await shows(HOSTILE, "#lecturers");
        assert.equal(await page.$("img, b"), null);
        await page.click("#lecturers a");
        await shows("cycle");
        await page.keyboard.press("7");
        await shows("x[0] = 77");
    });

    test("dropped files open, and are still there after a reload", async () => {
        await visit("");
        await shows("What is a warp?", "#bundled");
        await page.evaluate(files => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files)
                dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(Object.defineProperty(new Event("drop", {bubbles: true}), "dataTransfer", {value: dataTransfer}));
        }, [["mine.ini", SQUARES], ["x.txt", "55\n".repeat(32)]]);
        await shows("cycle");
        await page.keyboard.press("7");
        await visit(await addressWith("view=data"));
        await shows("x[0] = 55");
    });

    test("a launch that a release saved opens", async () => {
        const folder = `${SOURCE}/tests/released/0.2.0/launch`;
        const files = fs.readdirSync(folder, {recursive: true}).filter(file => fs.statSync(`${folder}/${file}`).isFile());
        const scenario = files.find(file => file.endsWith(".ini"));
        await visit("");
        await shows("What is a warp?", "#bundled");
        await page.evaluate(async files => (await import("./files.js")).keepDropped(
            files.map(([path, bytes]) => ({path: `yours/${path}`, bytes: Uint8Array.from(bytes)}))),
        files.map(file => [file, [...fs.readFileSync(`${folder}/${file}`)]]));
        await visit(`#lesson=yours/${scenario.replace(/\.ini$/, "")}&cycle=end&view=stats`);
        await shows("finished");
        await showsAsNative(`${folder}/${scenario}`, "--cycle", "end", "--view", "stats");
    });

    test("a long jump shows its progress, and can be stopped", async () => {
        await visit("#lesson=first-use&view=sm");
        await shows("cycle");
        await page.click("#edit");
        await edit(() => "[scenario]\ntitle = again\n[kernel]\nthreads = 32\nmax_instructions = 1 << 40\ncode =\n again:\n add.u32 a, a, 1\n st.u32 x[0], a\n bra again\n[array.x]\ntype = u32\nlength = 1\n");
        await shows("again");
        await page.focus("#screen");
        await page.keyboard.press("End");
        await until(() => !document.getElementById("progress").hidden);
        await page.click("#stop");
        await shows("Stopped at cycle");
    });

    for (const size of [UPRIGHT, SIDEWAYS])
        test(`a phone of ${size.width} x ${size.height} shows all, in text of 13 pixels`, async () => {
            await visit("#lesson=banks&step=thirty-two", size);
            await shows("cycle");
            await showsAsNative("banks", "--step", "thirty-two");
            assert.doesNotMatch(await textOf("#spoken"), /too small/);
            const [font, boxes] = await page.evaluate(() => {
                const picture = document.querySelector("#screen svg");
                return [14.95 * picture.getBoundingClientRect().width / picture.viewBox.baseVal.width,
                    [picture, ...document.querySelectorAll("nav > *")].map(element => element.getBoundingClientRect().toJSON())];
            });
            assert.ok(font >= 13, `${font} pixels`);
            for (const box of boxes)
                assert.ok(box.left >= 0 && box.top >= 0 && box.right <= size.width && box.bottom <= size.height && box.height >= 44);
        });
});
