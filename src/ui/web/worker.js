// Runs the application, so that a long jump never freezes the page. Each message of the page names
// a function of `requests`. bridge.h describes the functions of the module.
import createModule from "./warploom.js";

let stopSign = null, nextFrame = 0, isOpen = false;

// A busy worker gets no messages, and shared memory needs headers that a static site cannot set. So
// the page lends us the address of a blob, and revokes it to say stop.
function showProgress(text) {
    postMessage({progress: text});
    try {
        const request = new XMLHttpRequest();
        request.open("GET", stopSign, false);
        request.send();
        return request.status === 200;
    } catch {
        return false;
    }
}

const loading = createModule({showProgress, printErr: text => postMessage({failure: text})});
let module = null;

function call(name, result, ...values) {
    const types = values.map(value => typeof value === "string" ? "string" : "number");
    const answer = module.ccall(name, result ? "string" : null, types, values);
    return answer ? JSON.parse(answer) : null;
}

function sendFrame() {
    clearTimeout(nextFrame);
    if (!isOpen)
        return;
    const frame = call("web_frame", true);
    postMessage({frame});
    if (frame.wait >= 0)
        nextFrame = setTimeout(sendFrame, frame.wait * 1000);
}

const requests = {
    start: () => call("web_start", true),
    title: path => call("web_title", true, path),
    read: path => module.FS.analyzePath(path).exists ? module.FS.readFile(path, {encoding: "utf8"}) : null,
    write(path, bytes) {
        module.FS.mkdirTree(`/files/${path}`.replace(/\/[^/]*$/, ""));
        module.FS.writeFile(path, bytes);
    },
    lendStopSign(address) {
        stopSign = address;
    },
    open(name, isBundled, place) {
        const error = call("web_open", true, name, Number(isBundled), JSON.stringify(place));
        isOpen ||= !error;
        if (!error)
            sendFrame();
        return error;
    },
    pause: () => clearTimeout(nextFrame),
    resize(columns, rows) {
        call("web_resize", false, columns, rows);
        sendFrame();
    },
    press(...names) {
        for (const name of isOpen ? names : [])
            call("web_press", false, name);
        sendFrame();
    },
    click(x, y) {
        if (isOpen)
            call("web_click", false, x, y);
        sendFrame();
    },
};

onmessage = async ({data: {id, name, values}}) => {
    try {
        const loaded = await loading;
        if (!module) {
            module = loaded;
            module.FS.mkdir("/files");
            module.FS.chdir("/files");
        }
        postMessage({id, answer: requests[name](...values)});
    } catch (error) {
        postMessage({id, failure: error.message ?? String(error)});
    }
};
