import { connect } from 'node:net';

const START = 1;
const COMPLETE = 5;

/** A connection to Spark's binary Thrift port: a SASL PLAIN handshake, then length-prefixed messages. */
export class SaslSocket {
  #socket;
  #chunks;
  #unread = Buffer.alloc(0);

  constructor(port) {
    this.#socket = connect({ port, host: '127.0.0.1', noDelay: true });
    this.#chunks = this.#socket[Symbol.asyncIterator]();
  }

  static async open(port) {
    const sasl = new SaslSocket(port);

    sasl.#socket.write(
      Buffer.concat([
        Buffer.of(START),
        framed('PLAIN'),
        Buffer.of(COMPLETE),
        framed('\0harvester\0unused'),
      ]),
    );

    const [status] = await sasl.#read(1);
    const message = await sasl.#readFrame();
    if (status !== COMPLETE) throw new Error(`Spark refused the handshake: ${message}`);

    return sasl;
  }

  exchange(message) {
    this.#socket.write(framed(message));

    return this.#readFrame();
  }

  close() {
    this.#socket.destroy();
  }

  async #readFrame() {
    return this.#read((await this.#read(4)).readUInt32BE());
  }

  async #read(length) {
    while (this.#unread.length < length) {
      const { value, done } = await this.#chunks.next();
      if (done) throw new Error('Spark closed the connection');

      this.#unread = Buffer.concat([this.#unread, value]);
    }

    const bytes = this.#unread.subarray(0, length);
    this.#unread = this.#unread.subarray(length);

    return bytes;
  }
}

function framed(content) {
  const frame = Buffer.concat([Buffer.alloc(4), Buffer.from(content)]);
  frame.writeUInt32BE(frame.length - 4);

  return frame;
}
