// The page's side of worker.js.
export class Engine {
    #worker = new Worker("worker.js", {type: "module"});
    #waiting = new Map();
    #requests = 0;
    #stopSign = null;

    // `listeners` has a function for each of frame, progress and failure.
    constructor(listeners) {
        this.#worker.onerror = () => listeners.failure("This browser cannot run the page's WebAssembly.");
        this.#worker.onmessage = ({data}) => {
            for (const [kind, listen] of Object.entries(listeners))
                if (kind in data)
                    listen(data[kind]);
            this.#waiting.get(data.id)?.(data.answer);
            this.#waiting.delete(data.id);
        };
        this.stop();
    }

    ask(name, ...values) {
        const id = this.#requests++;
        this.#worker.postMessage({id, name, values});
        return new Promise(answer => this.#waiting.set(id, answer));
    }

    // Stops the work that is under way.
    stop() {
        if (this.#stopSign)
            URL.revokeObjectURL(this.#stopSign);
        this.#stopSign = URL.createObjectURL(new Blob(["go on"]));
        this.ask("lendStopSign", this.#stopSign);
    }
}
