@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param ComparePage page
!{var job = page.attempt().job();}
@template.layout(frame = frame, title = "Compare job " + job.label(), refresh = page.answer().refreshSeconds(), body = @`
  <div class="heading">
    <h1>Compare ${Show.text(page.attempt().details().name())} <span class="none">${job.label()}</span></h1>
    <span class="actions">
      <a class="button quiet" href="${frame.base()}${JobLinks.page(job)}">Back to the job</a>
      <a class="button quiet" href="${frame.base()}${page.api()}">JSON</a>
    </span>
  </div>
  <form class="beside" method="get" action="${frame.base()}${frame.path()}">
    <input type="hidden" name="cluster" value="${job.cluster()}">
    <input type="hidden" name="start" value="${job.start()}">
    <label>With job <input name="with" value="${page.with()}" placeholder="its earlier runs" pattern="\s*[0-9]+([_+][0-9]+)?\s*"></label>
    <button>Compare</button>
  </form>
  <section id="comparison" data-live>
    @template.progress(answer = page.answer(), doing = "Reading the runs…")
    @if(page.answer().value().isPresent())
      !{var shown = page.answer().value().get();}
      <p class="card note INFO"><strong>${Show.text(shown.headline())}</strong></p>
      @if(!shown.differences().isEmpty())
        <h2>What differs</h2>
        <ul class="card points">@for(String sentence : shown.differences())<li>${Show.text(sentence)}</li>@endfor</ul>
      @endif
      @if(!shown.remarks().isEmpty())
        <h2>Remarks</h2>
        <ul class="card points">@for(String remark : shown.remarks())<li>@template.sentence(text = remark)</li>@endfor</ul>
      @endif
      @for(var table : shown.tables())
        <h2>${table.title()}</h2>
        @template.table(table = table, base = frame.base())
      @endfor
      <p class="none">Likely causes come first, but a difference is no proof of a cause. Times are in ${Show.zone()}.</p>
    @endif
  </section>
`)
