@import jobstats.insight.waiting.Outlook
@import jobstats.web.http.Frame
@import jobstats.web.page.Show
@import jobstats.web.page.WaitingPage
@param Frame frame
@param WaitingPage page
!{var why = page.why(); var job = why.job();}
@template.layout(frame = frame, title = "Job " + why.id(), refresh = why.waits() ? 10L : 2L, body = @`
  <section id="waiting" data-live>
    <div class="heading">
      <h1>${Show.text(job.name())} <span class="none">${why.id().text()}</span></h1>
      <span class="badge plain">${why.waits() ? "Pending" : "Starting"}</span>
      @if(why.waits())
        <span class="actions"><a class="button quiet" href="${frame.base()}${page.api()}">JSON</a></span>
      @endif
    </div>
    <dl class="facts">
      <div><dt>User</dt><dd>${job.user()}</dd></div>
      <div><dt>Account</dt><dd>${Show.text(job.account())}</dd></div>
      <div><dt>Cluster</dt><dd>${page.cluster()}</dd></div>
      <div><dt>Partition</dt><dd>${Show.text(job.partitions())}</dd></div>
      <div><dt>QOS</dt><dd>${Show.text(job.qos())}</dd></div>
      <div><dt>Asks for</dt><dd>${why.request()}</dd></div>
      <div><dt>Submitted</dt><dd>${Show.time(job.submitted())} ${Show.zone()}</dd></div>
    </dl>
    @for(var part : why.parts())
      !{var cause = part.cause();}
      <div class="card note ${cause.outlook() == Outlook.NEVER ? "CRITICAL" : cause.outlook() == Outlook.AFTER_ACTION ? "WARNING" : "INFO"}">
        <p><strong>@if(why.hasParts())${part.title()}: @endif${Show.text(cause.words())}</strong></p>
        @if(!cause.sentences().isEmpty())
          <ul>
            @for(String sentence : cause.sentences())<li>${Show.text(sentence)}</li>@endfor
          </ul>
        @endif
        <p>Slurm's reason for the wait is ${Show.text(part.reason())}.</p>
        <p>Can it start? ${cause.outlook().words()}
          @template.sentence(text = cause.advice())
        </p>
      </div>
    @endfor
    @if(why.rest().isPresent())<p class="card note INFO">${why.rest().get()}</p>@endif
    @if(page.waits().isPresent())<p class="card note INFO">${page.waits().get().words()}</p>@endif
    <p class="card waiting" role="status">This page shows the job's figures once it runs.</p>
  </section>
`)
