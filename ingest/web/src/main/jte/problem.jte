@import jobstats.web.http.Frame
@import jobstats.web.http.Problem
@param Frame frame
@param Problem page
@template.layout(frame = frame, title = page.title(), refresh = page.status() == 503 ? 5L : 0L, body = @`
  <section class="card alone">
    <h1>${page.title()}</h1>
    <p data-problem>${page.sentence()}</p>
    @if(page.status() == 401)
      <p>Run this on the cluster, and open the link that it prints:</p>
      <pre>jobstats web</pre>
    @else
      <p><a href="${frame.base()}/jobs">Back to my jobs</a></p>
    @endif
  </section>
`)
