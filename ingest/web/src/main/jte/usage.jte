@import jobstats.web.http.Frame
@import jobstats.web.page.UsagePage
@param Frame frame
@param UsagePage page
@template.layout(frame = frame, title = "Usage", refresh = page.totals().isEmpty() ? 1L : 0L, body = @`
  <h1>Waste, energy and carbon</h1>
  @template.filters(frame = frame, filters = page.filters())
  @template.totals(totals = page.totals())
  <section id="groups" data-live>
    @if(page.totals().isPresent() && page.totals().get().users().isEmpty())
      <p class="card waiting">No job matches. Try a longer time, or fewer filters.</p>
    @elseif(page.totals().isPresent())
      @template.groups(frame = frame, filters = page.filters(), key = "user", heading = "User", groups = page.totals().get().users())
      @template.groups(frame = frame, filters = page.filters(), key = "account", heading = "Account", groups = page.totals().get().accounts())
      <p class="none">The most idle GPU-hours come first, then core-hours. Idle hours count only what was seen. ≈ marks an estimate, and &gt; a sum that lacks a part.</p>
    @endif
  </section>
`)
