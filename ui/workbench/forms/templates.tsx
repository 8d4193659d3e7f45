// How the form library lays out fields, objects and lists.
import {
  ADDITIONAL_PROPERTY_FLAG,
  type ArrayFieldItemTemplateProps,
  type ArrayFieldTemplateProps,
  canExpand,
  type FieldTemplateProps,
  type MultiSchemaFieldTemplateProps,
  type ObjectFieldTemplateProps,
} from "@rjsf/utils";
import { createContext, Fragment, useContext } from "react";
import type { Json } from "../protocol";
import { TextInput } from "./inputs";
import { BRANCH, FREE, withDefaults } from "./schema";
import type { Fault } from "./validation";

const BOUNDS = { minimum: "≥", exclusiveMinimum: ">", maximum: "≤", exclusiveMaximum: "<" };

export const Faults = createContext<Fault[]>([]);

function typeOf(schema: Json): string {
  if (schema[FREE]) return schema[FREE] === true ? "any" : String(schema[FREE]);
  const bounds = Object.entries(BOUNDS).flatMap(([keyword, sign]) => {
    const bound = schema[keyword];
    // Zod gives every integer the bounds of a safe one.
    const isWorthShowing = typeof bound === "number" && Math.abs(bound) < Number.MAX_SAFE_INTEGER;
    return isWorthShowing ? [`${sign} ${bound}`] : [];
  });
  return [schema.type, schema["x-z1-format"], ...bounds].flat().filter(Boolean).join(", ");
}

function Action(props: { text: string; name: string; onClick?: () => void }) {
  return (
    <button
      type="button"
      className="link"
      aria-label={`${props.text} ${props.name}`}
      onClick={() => props.onClick?.()}
    >
      {props.text}
    </button>
  );
}

function FieldTemplate(props: FieldTemplateProps) {
  const { id, fieldPathId, required, formData, children } = props;
  const faults = useContext(Faults);
  const schema = props.schema as Json;
  const { path } = fieldPathId;
  const step = path.at(-1);
  if (step === undefined || schema[BRANCH]) return children;

  const name = String(step);
  const type = typeOf(schema);
  const isEntry = ADDITIONAL_PROPERTY_FLAG in schema;
  const isOptional = !required && !isEntry && typeof step === "string";
  const isGroup = schema.type === "object" || Array.isArray(schema.items);
  const isAbsent = isOptional && isGroup && formData == null;
  const isUnsettable = isOptional && (isGroup || schema.type === "array") && formData != null;
  const fault = faults.find((candidate) => candidate.path === path.join("."));
  const empty = () =>
    Array.isArray(schema.items)
      ? schema.items.map(() => undefined)
      : withDefaults(props.registry.rootSchema, schema);
  return (
    <div className={fault ? "field invalid" : "field"} data-path={path.join(".")}>
      <div className="field-head">
        {isEntry ? (
          <input key={name} aria-label="Key" defaultValue={name} onBlur={props.onKeyRenameBlur} />
        ) : (
          <label htmlFor={id}>{name}</label>
        )}
        {type && <span className="muted">{type}</span>}
        {required && typeof step === "string" && <span className="needed">required</span>}
        {isEntry && <Action text="Remove" name={name} onClick={props.onRemoveProperty} />}
        {isAbsent && (
          <Action text="Add" name={name} onClick={() => props.onChange(empty(), path)} />
        )}
        {isUnsettable && (
          <Action text="Leave out" name={name} onClick={() => props.onChange(undefined, path)} />
        )}
      </div>
      {props.rawDescription && <p className="hint">{String(props.rawDescription)}</p>}
      {!isAbsent && children}
      {fault && <p className="fault">{fault.message}</p>}
    </div>
  );
}

function ObjectFieldTemplate(props: ObjectFieldTemplateProps) {
  const expands = canExpand(props.schema, props.uiSchema, props.formData);
  if (props.properties.length === 0 && !expands) return null;
  return (
    <div className={props.fieldPathId.path.length > 0 ? "fields nested" : "fields"}>
      {props.properties.map(({ name, content }) => (
        <Fragment key={content.key ?? name}>{content}</Fragment>
      ))}
      {expands && (
        <button type="button" onClick={props.onAddProperty}>
          Add entry
        </button>
      )}
    </div>
  );
}

function ArrayFieldTemplate({ items, canAdd, onAddClick }: ArrayFieldTemplateProps) {
  return (
    <div className="fields nested">
      {items}
      {canAdd && (
        <button type="button" onClick={onAddClick}>
          Add item
        </button>
      )}
    </div>
  );
}

function ArrayFieldItemTemplate({ children, buttonsProps, index }: ArrayFieldItemTemplateProps) {
  const { hasMoveUp, hasRemove, onMoveUpItem, onRemoveItem } = buttonsProps;
  return (
    <div className="list-item">
      {children}
      <div className="item-actions">
        {hasMoveUp && <Action text="Move up" name={`item ${index}`} onClick={onMoveUpItem} />}
        {hasRemove && <Action text="Remove" name={`item ${index}`} onClick={onRemoveItem} />}
      </div>
    </div>
  );
}

function MultiSchemaFieldTemplate({ selector, optionSchemaField }: MultiSchemaFieldTemplateProps) {
  return (
    <div className="union">
      {selector}
      {optionSchemaField}
    </div>
  );
}

export const templates = {
  FieldTemplate,
  ObjectFieldTemplate,
  ArrayFieldTemplate,
  ArrayFieldItemTemplate,
  MultiSchemaFieldTemplate,
  BaseInputTemplate: TextInput,
};
