import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT } from "jose";

/** A local token issuer, whose keys can be rotated and whose JWKS can go down. */
export async function startIssuer() {
  let key;
  const issuer = {
    isDown: false,
    async rotate() {
      key = { kid: crypto.randomUUID(), ...(await generateKeyPair("ES256")) };
    },
    sign(claims = {}) {
      const exp = Math.floor(Date.now() / 1000) + 600;
      const { issuer: iss, audience: aud } = issuer.jwt;
      return new SignJWT({ sub: "ada", iss, aud, exp, ...claims })
        .setProtectedHeader({ alg: "ES256", kid: key.kid })
        .sign(key.privateKey);
    },
    close: () => server.close(),
  };
  await issuer.rotate();
  const server = createServer(async (_, response) => {
    const keys = [{ ...(await exportJWK(key.publicKey)), kid: key.kid, alg: "ES256" }];
    response.writeHead(issuer.isDown ? 500 : 200).end(JSON.stringify({ keys }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  issuer.jwt = { issuer: origin, audience: "sample-api", jwks: `${origin}/jwks` };
  return issuer;
}
