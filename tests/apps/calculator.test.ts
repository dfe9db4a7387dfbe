import { beforeAll, describe, expect, test } from "vitest";
import { connect, connections, errorOf, open } from "../support/clients.ts";
import { codeOf, dataOf, mainOf, toolNames } from "./support.ts";

const main = mainOf("calculator");

test.each(connections)("serves the $client client over $transport", async (connection) => {
  const client = await open(connection, { main });
  expect(await toolNames(client)).toEqual(["calculate", "loan_repayment"]);
  expect(await dataOf(client, "calculate", { operation: "multiply", a: 6, b: 7 })).toEqual({
    result: 42,
  });
  expect(await codeOf(client, "calculate", { operation: "divide", a: 1, b: 0 })).toBe(
    "division_by_zero",
  );
});

describe("its answers", () => {
  let client;
  beforeAll(async () => {
    client = await connect("v1", { main });
  });

  test.each([
    [200_000, 6, 360, { monthlyPayment: 1199.1, totalInterest: 231_676.38 }],
    [1200, 0, 12, { monthlyPayment: 100, totalInterest: 0 }],
    [1200, 1e-15, 12, { monthlyPayment: 100, totalInterest: 0 }],
    [1000, 12, 1, { monthlyPayment: 1010, totalInterest: 10 }],
  ])("a loan of %d at %d percent over %d months", async (principal, yearlyRate, months, cost) => {
    expect(await dataOf(client, "loan_repayment", { principal, yearlyRate, months })).toEqual(cost);
  });

  test("a result past the largest number is an error", async () => {
    const huge = { operation: "multiply", a: 1e308, b: 10 };
    expect(await codeOf(client, "calculate", huge)).toBe("overflow");
  });

  test("a refusal names each bad argument", async () => {
    const loan = { principal: 0, yearlyRate: 101, months: 1.5 };
    const { code, message } = errorOf(await client.call("loan_repayment", loan));
    expect(code).toBe("invalid_arguments");
    for (const name of Object.keys(loan)) expect(message).toContain(name);
  });
});
