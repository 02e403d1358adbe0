package tests.web;

import java.util.Map;
import lib.host.Json;

/** The stand-in's page. It speaks German, so that nothing can lean on an English label. */
final class SitePage {
  static final String CHALLENGE = "<!doctype html><title>Nur einen Moment…</title><p>Bitte warten";

  /** Its script runs, and the visit continues when the server is content. */
  static final String PASSING_CHALLENGE =
      CHALLENGE
          + """
          <link rel=icon href="data:,">
          <script>
          (async function check() {
            const verdict = await fetch('/cdn-cgi/challenge-platform/' + Math.round(performance.now()));
            if (verdict.status === 200) location.reload();
            else setTimeout(check, 100);
          })();
          </script>
          """;

  private static final String PAGE =
      """
      <!doctype html><html lang=de><meta charset=utf-8><link rel=icon href="data:,">
      <main></main>
      <div data-ask-input-container=true>
        <div id=ask-input role=textbox contenteditable=true style="white-space:pre-wrap"></div>
        <input type=file multiple hidden>
        <button aria-label=Absenden></button>
      </div>
      <dialog><button>Jetzt Computer testen</button></dialog>
      <script>
      const state = STATE, has = quirk => state.quirks.includes(quirk);
      const send = window.fetch.bind(window), input = document.querySelector('#ask-input');
      const headers = state.account ? {'x-pplx-account': state.account} : {};
      const post = (path, body, more) => send(new URL(path, location), {
          method: 'POST', body: JSON.stringify(body),
          headers: {...headers, 'content-type': 'application/json', ...more}});
      let last, attachments = [], busy = 0;

      function showTurn(entry) {
        last = entry;
        document.querySelector('main').innerHTML += '<div data-workflow-entry=0>Alte Antwort</div>';
      }

      async function upload(file) {
        busy++;
        const urls = await (await post('/rest/uploads/batch_create_upload_urls?version=2.18',
            {files: {f: {filename: file.name, content_type: file.type}}})).json();
        const form = new FormData();
        form.append('file', file);
        const bucket = urls.results.f.s3_bucket_url;
        const stored = await (!has('OTHER_UPLOADS') ? send(bucket, {method: 'POST', body: form})
            : new Promise(done => {
              const request = new XMLHttpRequest();
              request.open('POST', bucket);
              request.onloadend = () => done({ok: request.status === 204});
              request.send(form);
            }));
        if (stored.ok) {
          await (await post('/rest/sse/attachment_processing/subscribe', {})).body.getReader().read();
          if (!has('DROPS_FILES')) attachments.push(urls.results.f.s3_object_url);
        }
        busy--;
      }

      async function ask(text, attempt) {
        const id = crypto.randomUUID();
        // The pickers remember what was last chosen in them.
        const params = {version: '2.18', source: 'default', mode: 'copilot', frontend_uuid: id,
            model_preference: has('COMPUTER_MODE') ? 'pplx_asi' : 'grok47', sources: ['social'],
            search_focus: 'internet', is_incognito: has('INCOGNITO'), language: 'de-DE',
            attachments, use_schematized_api: true,
            ...(last ? {query_source: 'followup', last_backend_uuid: last, read_write_token: state.token}
                     : {query_source: 'home', dsl_query: text})};
        busy++;
        // What a single-page app leaves in a profile.
        document.title = localStorage.recent = sessionStorage.recent = text.slice(0, 99);
        if (has('ASKS_WITHOUT_FETCH')) {
          const request = new XMLHttpRequest();
          request.open('POST', '/rest/sse/perplexity_ask');
          return request.send(JSON.stringify({params, query_str: text}));
        }
        try {
          const body = has('NEW_REQUEST_FORM') ? {prompt: text} : {params, query_str: text};
          const reply = await post('/rest/sse/perplexity_ask', body,
              {accept: 'text/event-stream', 'x-request-id': id});
          let start = '';
          for await (const part of reply.body.pipeThrough(new TextDecoderStream())) {
            if (start.length < 1000) start += part;
          }
          const entry = start.match(/"backend_uuid": ?"([^"]+)/)[1];
          if (!last) history.pushState(null, '', '/search/' + entry);
          showTurn(entry);
          attachments = [];
        } catch {
          if (has('RETRIES') && attempt === 1) await ask(text, 2);
        }
        busy--;
      }

      if (has('COUNTS_TABS')) {
        navigator.locks.request('open', {mode: 'shared'}, () => new Promise(() => {}));
        setInterval(async () => post('/open-tabs', (await navigator.locks.query()).held.length), 200);
      }

      setTimeout(() => {
        if (has('PERSON_SIGNS_IN') && !navigator.webdriver && !state.account) {
          post('/api/auth/signin-otp', {}).then(() => location.reload());
        }
        localStorage.clear();
        if (!has('ACCOUNT_ONLY_IN_COOKIE')) {
          if (state.account && !has('NO_STORED_ACCOUNT')) {
            localStorage['pplx-last-active-account'] = state.account;
          }
          send('/api/auth/session', {headers});
        }
        if (has('NO_COMPOSER')) return;
        input.textContent = has('DRAFT') ? 'Ein alter Entwurf' : '';
        input.dataset.lexicalEditor = true;
        const dialog = document.querySelector('dialog');
        if (has('PROMOTION') || has('LOGIN_DIALOG')) dialog.showModal();
        if (has('LOGIN_DIALOG') || has('HIDDEN_LOGIN_DIALOG')) dialog.dataset.testid = 'login-modal';
        if (state.last) setTimeout(() => showTurn(state.last), state.hydration / 3);
        else history.replaceState(null, '', '/');
        document.querySelector('[type=file]').onchange = e => [...e.target.files].forEach(upload);
        input.onkeydown = event => {
          if (event.key !== 'Enter' || !event.isTrusted) return;
          event.preventDefault();
          const text = input.innerText.trim(), menuIsOpen = /^\\/|(^|\\s)@\\S*$/.test(text);
          if (!text || busy || menuIsOpen || [...text].length > 40000) return;
          if (text.includes('Entwurf')) post('/draft-was-sent', {});
          input.textContent = '';
          ask(text, 1);
        };
      }, state.hydration);
      </script>
      """;

  private SitePage() {}

  static String html(Map<String, Object> state) {
    return PAGE.replace("STATE", Json.write(state));
  }
}
