import driver from '@databricks/sql';
import thrift from 'thrift';

export const Types = driver.thrift.TCLIService_types;

const { MessageType, Type } = thrift.Thrift;

/** A call and a reply are each one struct in one field. `suffix` is Req or Resp. */
export function decode(bytes, suffix) {
  let protocol;
  thrift.TBufferedTransport.receiver((transport) => {
    protocol = new thrift.TBinaryProtocol(transport);
  })(bytes);

  const { fname: method, mtype, rseqid: sequence } = protocol.readMessageBegin();
  if (mtype === MessageType.EXCEPTION) return { method, sequence, body: undefined };

  protocol.readStructBegin();
  protocol.readFieldBegin();

  const body = new Types[`T${method}${suffix}`]();
  body.read(protocol);

  return { method, sequence, body };
}

export function encode({ method, sequence, body }, suffix) {
  let bytes;
  const transport = new thrift.TBufferedTransport(undefined, (written) => {
    bytes = written;
  });
  const protocol = new thrift.TBinaryProtocol(transport);
  const isCall = suffix === 'Req';

  protocol.writeMessageBegin(method, isCall ? MessageType.CALL : MessageType.REPLY, sequence);
  protocol.writeFieldBegin('', Type.STRUCT, isCall ? 1 : 0);
  body.write(protocol);
  protocol.writeFieldStop();
  protocol.writeMessageEnd();
  transport.flush();

  return bytes;
}

export const Int64 = thrift.Int64;
