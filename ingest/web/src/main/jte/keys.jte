@import jobstats.web.http.Frame
@import jobstats.web.page.KeysPage
@param Frame frame
@param KeysPage page
@template.layout(frame = frame, title = "API keys", body = @`
  <div class="heading">
    <h1>My API keys</h1>
    @if(page.viewer().proof().isFirstHand())
      <form class="actions" method="post" action="${frame.base()}/keys">
        <input type="hidden" name="token" value="${frame.formToken()}">
        <button>Make a key</button>
      </form>
    @endif
  </div>
  <p class="none">With a key, scripts and the <code>jobstats</code> command see what you see here. It lasts until you revoke it.</p>
  @if(page.made().isPresent())
    <section class="card note" aria-label="Your new key">
      <p><strong>Copy your new key now. It is not shown again.</strong></p>
      <div class="paste"><pre data-key>${page.made().get()}</pre><button class="quiet" type="button" data-copy>Copy</button></div>
    </section>
    <section class="card lines" aria-label="How to use it">
      <p>For the commands, run this on the cluster, and paste the key:</p>
      <pre>jobstats web --save-key</pre>
      <p>For a script, give it as your password:</p>
      <pre>${page.curl()}</pre>
    </section>
  @elseif(!page.viewer().proof().isFirstHand())
    <section class="card lines" aria-label="How to make one">
      <p>To make a key, run this on the cluster:</p>
      <pre>jobstats web --api-key</pre>
    </section>
  @endif
  @if(page.keys().isEmpty())
    <p class="card waiting">You have no keys.</p>
  @else
    <div class="card">
      <table class="cells tight">
        <thead><tr><th>Starts with</th><th>Made</th><th class="n">Actions</th></tr></thead>
        <tbody>
        @for(var key : page.keys())
          <tr>
            <th scope="row"><code>${key.id()}</code></th>
            <td>${KeysPage.created(key)}</td>
            <td class="n">
              <form method="post" action="${frame.base()}/keys/${key.id()}/revoke" data-confirm="Revoke ${key.id()}? Whatever uses it stops working.">
                <input type="hidden" name="token" value="${frame.formToken()}">
                <button class="quiet" aria-label="Revoke ${key.id()}">Revoke</button>
              </form>
            </td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
