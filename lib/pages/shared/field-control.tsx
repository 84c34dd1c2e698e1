import type { VNode } from 'preact';
import type { Scalar, ValueSchema } from '../../core/manifest.ts';
import type { Field } from '../../core/outcome.ts';

function choicesOf(schema: ValueSchema): readonly Scalar[] {
  if (schema.type === 'boolean') return [true, false];
  if (schema.const !== undefined) return [schema.const];
  return schema.enum ?? schema.anyOf?.flatMap(choicesOf) ?? [];
}

const isNumber = ({ type }: ValueSchema): boolean => type === 'number' || type === 'integer';

/** A period is one of its named choices, or two dates. */
const isPeriod = ({ anyOf }: ValueSchema): boolean => !!anyOf?.some(({ properties }) => properties?.from);

function control({ name, schema, prefix }: Field): VNode {
  const choices = choicesOf(schema.items ?? schema);
  if (choices.length > 0) {
    return (
      <select name={name} multiple={!!schema.items}>
        {!schema.items && <option value="" />}
        {choices.map((choice) => (
          <option key={choice} value={JSON.stringify(choice)}>
            {String(choice)}
          </option>
        ))}
      </select>
    );
  }
  if (schema.items) return <textarea name={name} rows={3} placeholder="One on each line" />;
  if (isNumber(schema)) {
    const step = schema.type === 'integer' ? 1 : 'any';
    return <input name={name} type="number" step={step} min={schema.minimum} max={schema.maximum} />;
  }
  if (schema.format === 'date') return <input name={name} type="date" />;
  return <input name={name} placeholder={prefix && `${prefix}…`} autocomplete="off" />;
}

export function FieldControl({ field }: { readonly field: Field }): VNode {
  const { name, schema } = field;
  return (
    <>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: `control` gives it one. */}
      <label>
        {name}
        {control(field)}
        <small>{schema.description}</small>
      </label>
      {isPeriod(schema) &&
        ['from', 'to'].map((end) => (
          <label key={end}>
            {end === 'from' ? 'or from' : 'to'}
            <input name={`${name}.${end}`} type="date" />
          </label>
        ))}
    </>
  );
}

/** A field's value in the type that its schema asks for, or nothing if it was left empty. */
export function valueIn(data: FormData, { name, schema }: Field): unknown {
  const [from, to] = [data.get(`${name}.from`), data.get(`${name}.to`)];
  if (from || to) return { from, to };

  const item = schema.items ?? schema;
  const read = (text: string): unknown =>
    choicesOf(item).length > 0 ? JSON.parse(text) : isNumber(item) ? Number(text) : text;
  const lines = data.getAll(name).flatMap((text) => String(text).split('\n'));
  const values = lines
    .map((line) => line.trim())
    .filter(Boolean)
    .map(read);
  return schema.items && values.length > 0 ? values : values[0];
}
