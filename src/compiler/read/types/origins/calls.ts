// What a call can pass on of the values that it is given, by its signature.
import { ts } from "../../typescript.ts";
import type { Session } from "../session.ts";

export type CallLike = ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression;

const adders = /^(push|unshift|splice|fill|add|set|getOrInsert(Computed)?)$/;

export function isCall(node: ts.Node): node is CallLike {
  return ts.isCallOrNewExpression(node) || ts.isTaggedTemplateExpression(node);
}

export function calleeOf(call: CallLike): ts.Expression {
  return ts.isTaggedTemplateExpression(call) ? call.tag : call.expression;
}

export function receiverOf(call: CallLike): ts.Expression[] {
  const callee = calleeOf(call);
  const isMember = ts.isPropertyAccessExpression(callee) || ts.isElementAccessExpression(callee);
  return isMember ? [callee.expression] : [];
}

export function argumentsOf(call: CallLike): readonly ts.Expression[] {
  if (!ts.isTaggedTemplateExpression(call)) return call.arguments ?? [];
  const spans = ts.isTemplateExpression(call.template) ? call.template.templateSpans : [];
  return [call.template, ...spans.map(({ expression }) => expression)];
}

/**
 * The receiver and the arguments whose values may be in a call's result: those that share a type
 * parameter with it. `filter` passes on its list, and `map` what its callback returns.
 */
export function passedOn(
  session: Session,
  call: CallLike,
  callee: ts.SignatureDeclaration,
): ts.Node[] {
  const { checker } = session;
  const isOwn = ({ parent }: ts.Node): boolean =>
    parent === (ts.isConstructorDeclaration(callee) ? callee.parent : callee);
  const resultOf = (signature?: ts.Signature): unknown => signature?.getReturnType();
  // `this`, or an inferred type that a call fills in, may hold any type parameter.
  const isAny = callee.type
    ? variablesIn(session, callee.type).some(ts.isThisTypeNode)
    : resultOf(checker.getResolvedSignature(call)) !==
      resultOf(checker.getSignatureFromDeclaration(callee));
  const returned = variablesIn(session, callee.type);
  const isReturned = (variable: ts.Node): boolean =>
    (isAny || returned.includes(variable)) && !(call.typeArguments && isOwn(variable));
  const passesReceiver = isAny || !returned.every(isOwn);
  return [
    ...(passesReceiver ? receiverOf(call) : []),
    ...argumentsThrough(session, call, callee, isReturned),
  ];
}

/** The arguments that a method may keep in its receiver, as `push` does. */
export function addedBy(session: Session, call: CallLike): ts.Node[] {
  const method = session.checker.getResolvedSignature(call)?.getDeclaration();
  if (!method || (session.isStandard(method) && !adders.test(method.name?.getText() ?? "")))
    return [];
  return argumentsThrough(session, call, method, ({ parent }) => parent !== method);
}

/** What a call may hand to a parameter of its callback: `reduce` gives one its list, and one its seed. */
export function handedTo(
  session: Session,
  call: CallLike,
  callback: ts.Expression,
  position: number,
): ts.Node[] {
  const { checker } = session;
  const callee = checker.getResolvedSignature(call)?.getDeclaration();
  const context = checker.getContextualType(callback);
  const expected = context?.getNonNullableType().getCallSignatures()[0]?.parameters[position];
  const written = (expected?.valueDeclaration as ts.ParameterDeclaration | undefined)?.type;
  const variables = variablesIn(session, written);
  if (!callee) return [];
  return [
    ...(variables.some(({ parent }) => parent !== callee) ? receiverOf(call) : []),
    ...argumentsThrough(session, call, callee, (variable) => variables.includes(variable)),
  ];
}

/** The arguments whose parameters have no written type, or one with a chosen type parameter. */
function argumentsThrough(
  session: Session,
  call: CallLike,
  { parameters }: ts.SignatureDeclaration,
  isChosen: (variable: ts.Node) => boolean,
): ts.Expression[] {
  const takesThis = parameters[0]?.name.getText() === "this";
  const given = [...(takesThis ? receiverOf(call) : []), ...argumentsOf(call)];
  return given.filter((argument, index) => {
    const filled = parameters.slice(Math.min(index, parameters.length - 1));
    return (ts.isSpreadElement(argument) ? filled : filled.slice(0, 1)).some(
      ({ type }) => !type || variablesIn(session, type).some(isChosen),
    );
  });
}

/** The type parameters, with those in their bounds, and `this`, that a type gives values of. */
function variablesIn(session: Session, type: ts.Node | undefined): ts.Node[] {
  const found = new Set<ts.Node>();
  const visit = (node: ts.Node | undefined): void => {
    // A callback's own parameters only take values in.
    if (!node || ts.isParameter(node)) return;
    const symbol = ts.isTypeReferenceNode(node) ? session.symbolAt(node.typeName) : undefined;
    const variable = symbol?.declarations?.find(ts.isTypeParameterDeclaration);
    if (ts.isThisTypeNode(node)) found.add(node);
    else if (!variable) ts.forEachChild(node, visit);
    else if (!found.has(variable)) {
      found.add(variable);
      visit(variable.constraint);
    }
  };
  visit(type);
  return [...found];
}
