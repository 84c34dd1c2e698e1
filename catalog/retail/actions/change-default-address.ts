import { defineAction } from 'action-selector';
import { address, customer } from '../params.ts';
import { Shop } from '../shop.ts';
import { describeAddress } from '../wording.ts';

export default defineAction({
  id: 'change_default_address',
  description: "Change the default address in the customer's profile, for future orders.",
  examples: [
    'Set my default address to 9 Mill Lane, Austin, TX 78701',
    'I have moved, please update the address on my account',
    'The address in my profile is wrong',
    'Make my new home my default address',
  ],
  effect: 'idempotent',
  approval: { by: 'requester' },
  params: { customer, ...address },
  declines: { no_account: 'We found no account for you.' },
  preview: (address) => `Change your default address to ${describeAddress(address)}.`,

  async handler({ customer, ...address }, { decline, resource }) {
    const isSet = await new Shop(resource, customer).setDefaultAddress(address);
    return isSet ? { address } : decline('no_account');
  },
  reply: ({ address }) => `Your default address is now ${describeAddress(address)}.`,
});
