@import jobstats.core.fault.Printable
@import jobstats.insight.waiting.Outlook
@import jobstats.web.http.Frame
@import jobstats.web.page.Show
@import jobstats.web.page.WaitingPage
@param Frame frame
@param WaitingPage page
!{var job = page.job(); var heading = job.heading(); var kind = job.isArray() ? "Tasks" : "Components";}
@template.layout(frame = frame, title = "Job " + job.id(), refresh = page.refreshSeconds(), body = @`
  <section id="waiting" data-live data-address="${job.isArray() ? frame.base() + WaitingPage.ofParts(page.cluster(), job.id()) : null}">
    <div class="heading">
      <h1>${Show.text(heading.name())} <span class="none">${job.id().text()}</span></h1>
      <span class="badge ${Show.tone(page.state())}">${page.stateWords()}</span>
      @if(page.why().isPresent())
        <span class="actions"><a class="button quiet" href="${frame.base()}${page.api()}">JSON</a></span>
      @endif
    </div>
    <dl class="facts">
      @if(job.isGroup())<div><dt>${kind}</dt><dd>${page.counts()}</dd></div>@endif
      <div><dt>User</dt><dd>${heading.user()}</dd></div>
      <div><dt>Account</dt><dd>${Show.text(heading.account())}</dd></div>
      <div><dt>Cluster</dt><dd>${page.cluster()}</dd></div>
      <div><dt>Partition</dt><dd>${Show.text(heading.partitions())}</dd></div>
      <div><dt>QOS</dt><dd>${Show.text(heading.qos())}</dd></div>
      @if(job.why().isPresent())<div><dt>Asks for</dt><dd>${job.why().get().request()}</dd></div>@endif
      <div><dt>Submitted</dt><dd>${Show.time(heading.submitted())} ${Show.zone()}</dd></div>
      @if(page.end().isPresent())<div><dt>Ended</dt><dd>${Show.time(page.end().getAsLong())}</dd></div>@endif
    </dl>
    @if(page.why().isPresent())
      !{var why = page.why().get();}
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
    @endif
    @if(page.remark().isPresent())<p class="card waiting" role="status">${page.remark().get()}</p>@endif
    @if(job.isGroup())
      <h2>${kind}</h2>
      <div class="card scroll" tabindex="0" role="region" aria-label="${kind}">
        <table class="tight">
          <thead><tr><th>Job</th><th>State</th><th>Started</th><th>Ended</th></tr></thead>
          <tbody>
          @for(var part : page.rows())
            <tr>
              <th scope="row" class="name">@if(page.link(part).isPresent())<a href="${frame.base()}${page.link(part).get()}">${part.label()}</a>@else${Printable.excerpt(part.label(), 60)}@endif</th>
              <td><span class="badge ${Show.tone(part.state())}">${Show.state(part.state())}</span></td>
              <td>${part.start() > 0 ? Show.time(part.start()) : "–"}</td>
              <td>${part.end() > 0 ? Show.time(part.end()) : "–"}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
      @if(job.parts().size() > WaitingPage.MOST_ROWS)
        <p class="none">These are ${WaitingPage.MOST_ROWS} of ${Show.count(job.parts().size())} rows, chosen first from those that go on or failed. <code>jobstats ${job.id().text()}</code> reports on all.@if(job.isCut()) The counts above leave out the lowest tasks.@endif</p>
      @endif
    @endif
  </section>
`)
