import type { SQSClient } from '@aws-sdk/client-sqs';
import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { handleBatch, setAside } from '../batch.ts';
import { accept, type IntakeServices } from '../intake.ts';
import type { QueueSource } from './ticket.ts';
import { readTicket, UnreadableTicket } from './ticket.ts';

export interface TicketServices extends IntakeServices {
  readonly queueSource: QueueSource;
  readonly sqs: SQSClient;
}

/** Turns one queue's messages into requests. */
export function takeTickets(services: TicketServices, event: SQSEvent): Promise<SQSBatchResponse> {
  return handleBatch(services.log, event, async (record) => {
    try {
      await take(services, record);
    } catch (error) {
      if (!(error instanceof UnreadableTicket)) throw error;
      // At once, since redelivering it would only delay the alarm, and hold up its group in a FIFO queue.
      services.log.error('a ticket could not be read', { messageId: record.messageId, cause: error.message });
      await setAside(services.sqs, services.queueSource.deadLetterQueue, record, error.message);
    }
  });
}

async function take(services: TicketServices, { body, messageId, attributes }: SQSRecord): Promise<void> {
  const { log, intake, queueSource: source } = services;
  const ticket = readTicket(body, source);
  if (!ticket) return log.info('the filter dropped a message', { messageId });
  const { text, requester, ticketId } = ticket;
  // The role is the queue's: nothing in a message, nor its sender's id, can be trusted to name one.
  const caller = {
    issuer: intake.source,
    subject: requester,
    roles: [source.role],
    claims: {},
    verified: source.verifiedRequesters,
  };
  const key = JSON.stringify([ticketId, ticket.messageId]);
  const receipt = await accept(services, {
    key,
    text,
    caller,
    channel: 'queue',
    facts: {},
    ticketId,
    preferences: [ticket],
    sentAt: Number(attributes.SentTimestamp) || undefined,
  });
  if (receipt.as === 'conflict') {
    throw new UnreadableTicket(
      'Its message id was already used for other text. Map messageId to a field that differs for each comment.',
    );
  }
  log.info('took a ticket', { messageId, ...receipt });
}
