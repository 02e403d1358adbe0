package lib.web;

import java.util.List;
import java.util.Map;
import lib.host.Json;

/**
 * Runs in the page before the page's own code, because the app keeps its own reference to fetch. It
 * puts the question through our {@link Gate}, copies the answer's stream to us, and makes our
 * look-ups with the page's cookies and account.
 */
final class PageScript {
  static final String REPORT = "__pplxReport";

  /** Calls one of the script's functions by name. Off the site there are none. */
  static final String CALL = "([name, ...args]) => String(window.__pplx?.[name](...args) ?? '')";

  private static final String SOURCE =
      """
      site => {
        if (window.top !== window || location.origin !== new URL(site.base).origin) return;
        const nativeFetch = window.fetch.bind(window);
        const report = (...args) => window[site.report](...args).catch(() => {});
        const find = selector => document.querySelector(selector);
        const asksLogin = () => find(site.loginDialog)?.checkVisibility();
        const aborts = new Map();
        let account, armed, uploads = {seen: 0, going: 0, failed: 0};

        async function relay(id, reply) {
          let text = '', sending;
          const send = async () => {
            while (text) {
              const part = text;
              text = '';
              await report('data', id, part);
            }
            sending = null;
          };
          try {
            const response = await reply;
            const challenged = response.headers.get(site.challengeHeader) === 'challenge'
                || (response.status === 403 && /html/.test(response.headers.get('content-type')));
            report('head', id, challenged ? 'challenge' : String(response.status));
            const reader = response.body.getReader(), decoder = new TextDecoder();
            // Reading never waits for us: a broken connection discards what is still unread.
            for (let part; !(part = await reader.read()).done;) {
              text += decoder.decode(part.value, {stream: true});
              if (text) sending ??= send();
            }
          } catch {
            // The reader on our side tells a whole reply from a cut one by its content.
          }
          await sending;
          aborts.delete(id);
          report('end', id, '');
        }

        // The stream that reports on a file's processing need not close when that is done.
        async function untilSuccess(response) {
          let text = '';
          for await (const part of response.body.pipeThrough(new TextDecoderStream())) {
            if (/"success": ?true/.test(text += part)) return;
          }
        }

        async function watchUpload(reply) {
          const counts = uploads;
          counts.seen++;
          counts.going++;
          try {
            const response = await reply;
            if (response.status >= 400) counts.failed++;
            await untilSuccess(response).catch(() => {});
          } catch {
            counts.failed++;
          }
          counts.going--;
        }

        const isFile = body => uploads.seen && body instanceof FormData && body.has('file');

        // If pplx is gone, no reply comes and the question never leaves.
        async function throughGate(input, init) {
          const written = new Request(input instanceof Request ? input.clone() : input, init);
          const body = await window[site.report]('ask', '', await written.text());
          if (!body) throw new TypeError('Failed to fetch');
          return nativeFetch(input, {...init, body});
        }

        window.fetch = (input, init) => {
          const url = URL.parse(input?.url ?? input, location.href);
          const path = url?.origin === location.origin ? url.pathname : '';
          const asks = path === site.ask;
          // The page's own retry stops here.
          if (asks && !armed) return Promise.reject(new TypeError('Failed to fetch'));
          const reply = (asks ? throughGate : nativeFetch)(input, init);
          const copy = () => reply.then(r => r.clone());
          if (path) {
            account = new Headers(init?.headers ?? input?.headers).get(site.accountHeader) ?? account;
          }
          if (asks) {
            relay(armed, copy());
            armed = '';
          } else if (site.uploads.some(start => path.startsWith(start))
              || isFile(init?.body)) {
            watchUpload(copy());
          }
          return reply;
        };

        // A page that shows an upload's progress sends the file this way.
        const nativeSend = XMLHttpRequest.prototype.send;
        XMLHttpRequest.prototype.send = function (body) {
          nativeSend.call(this, body);
          if (!isFile(body)) return;
          watchUpload(new Promise(done =>
              this.addEventListener('loadend', () => done({status: this.status || 500}))));
        };

        const knownAccount = () => account
            ?? localStorage.getItem(site.accountKey)?.match(site.accountId)?.[0];

        Object.defineProperty(window, '__pplx', {value: {
          state() {
            if (find(site.composer)) return find(site.earlierTurn) ? 'thread' : 'ready';
            if (find(site.challenge) || location.pathname.startsWith(site.challengePath)
                || document.title.match(site.challengeTitle)) {
              return 'challenge';
            }
            if (performance.getEntriesByType('navigation')[0]?.responseStatus >= 400) return 'barred';
            return asksLogin() ? 'login' : account ? 'talking' : 'loading';
          },
          path: () => location.pathname,
          useAccount(id) {
            account ??= id || undefined;
          },
          focus() {
            if (asksLogin()) return 'login';
            const composer = find(site.composer);
            composer?.focus();
            if (!composer || document.activeElement !== composer) return 'blocked';
            return composer.textContent.trim() ? 'filled' : 'empty';
          },
          arm(id) {
            armed = id;
            uploads = {seen: 0, going: 0, failed: 0};
          },
          uploads: () =>
              uploads.failed ? 'failed' : uploads.going ? 'going' : uploads.seen ? 'done' : 'none',
          request(id, path, body) {
            const headers = body ? {'content-type': 'application/json'} : {};
            if (knownAccount()) headers[site.accountHeader] = knownAccount();
            aborts.set(id, new AbortController());
            relay(id, nativeFetch(site.base + path, {
              method: body ? 'POST' : 'GET', body: body || undefined, headers,
              cache: 'no-store', signal: aborts.get(id).signal}));
            return 'sent';
          },
          abort: id => aborts.get(id)?.abort(),
        }});
        addEventListener('pagehide', () => report('left', '', ''));
      }
      """;

  private PageScript() {}

  static String source(String base) {
    Map<String, Object> site = Json.object("base", base, "report", REPORT, "ask", Site.ASK);
    site.put("composer", Site.COMPOSER);
    site.put("earlierTurn", Site.EARLIER_TURN);
    site.put("loginDialog", Site.LOGIN_DIALOG);
    site.put("challenge", Site.CHALLENGE);
    site.put("challengePath", Site.CHALLENGE_PATH);
    site.put("challengeTitle", Site.CHALLENGE_TITLE);
    site.put("accountId", Site.ACCOUNT_ID);
    site.put("challengeHeader", Site.CHALLENGE_HEADER);
    site.put("accountHeader", Site.ACCOUNT_HEADER);
    site.put("accountKey", Site.ACCOUNT_KEY);
    site.put("uploads", List.of(Site.UPLOADS, Site.UPLOAD_PROCESSING));
    return "(" + SOURCE + ")(" + Json.write(site) + ")";
  }
}
