@import jobstats.core.text.Figures
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@import jobstats.web.plot.Plots
@param Frame frame
@param JobPage page
!{var assessed = page.review().job(); var details = assessed.details(); var job = assessed.job(); var sections = page.review().sections();}
@template.layout(frame = frame, title = "Job " + job.label(), plots = page.plots(), refresh = page.refreshSeconds(), body = @`
  <section id="head" data-live data-address="${frame.base()}${JobLinks.page(job)}">
    <div class="heading">
      <h1>${Show.text(details.name())} <span class="none">${job.label()}</span></h1>
      <span class="badge ${Show.tone(assessed.attempt().state())}">${Show.state(assessed.attempt().state())}</span>
      <span class="actions">
        @if(page.leader().isPresent())
          <a class="button quiet" href="${frame.base()}${WaitingPage.ofParts(job.cluster(), page.leader().get())}">All ${job.label().contains("_") ? "tasks" : "components"} of ${page.leader().get().text()}</a>
        @endif
        <a class="button quiet" href="${frame.base()}${JobLinks.compare(job)}">Compare</a>
        <a class="button quiet" href="${frame.base()}${JobLinks.api(job, "")}">JSON</a>
        @if(!job.running() && page.plots() && page.noBundle().isPresent())
          <button class="quiet" disabled>No energy bundle: ${page.noBundle().get()}</button>
        @elseif(!job.running() && page.plots())
          <a class="button quiet" href="${frame.base()}${JobLinks.bundle(job)}">Energy bundle</a>
        @endif
      </span>
    </div>
    <dl class="facts" data-end="${job.end()}">
      <div><dt>User</dt><dd>${details.user()}</dd></div>
      <div><dt>Account</dt><dd>${Show.text(details.account())}</dd></div>
      <div><dt>Cluster</dt><dd>${job.cluster()}</dd></div>
      <div><dt>Partition</dt><dd>${Show.text(details.partition())}</dd></div>
      <div><dt>QOS</dt><dd>${Show.text(details.qos())}</dd></div>
      @if(page.review().job().attempt().waited().isPresent())
        <div><dt>Waited</dt><dd>${Figures.duration(page.review().job().attempt().waited().getAsLong())}</dd></div>
      @endif
      <div><dt>Started</dt><dd>${Show.time(job.start())} ${Show.zone()}</dd></div>
      @if(!job.running())
        <div><dt>Ended</dt><dd>${Show.time(job.end())}${page.review().ended().map(words -> ", " + words).orElse("")}</dd></div>
      @endif
      <div><dt>Nodes</dt><dd>${jobstats.core.fault.Printable.excerpt(job.nodeList(), 40)}</dd></div>
    </dl>
    @if(page.goesOn())
      <p class="card note INFO" role="status">The job was requeued. <a rel="next" href="${frame.base()}${JobLinks.next(job)}">Go to its next attempt</a></p>
    @endif
    @if(page.review().caveat().isPresent())
      <p class="card note INFO" role="status">${page.review().caveat().get()}</p>
    @endif
    @if(page.review().idleSince().isPresent())
      <p class="card note WARNING" role="status">${page.review().idleSince().get()}</p>
    @endif
    @template.figures(diagnosis = page.review().diagnosis())
    @if(!page.symptoms().isEmpty())
      <dl class="facts">
        @for(var one : page.symptoms().entrySet())
          <div title="${one.getKey().meaning()}"><dt>${one.getKey().title()}</dt><dd>${one.getKey().spell(one.getValue())}</dd></div>
        @endfor
      </dl>
    @endif
    @for(var note : page.review().notes())
      <div class="card note ${note.severity().name()}">
        <p>@template.sentence(text = note.message())
          @if(JobPage.link(note).isPresent())<a href="${JobPage.link(note).get()}">Read more</a>@endif
        </p>
        @if(!note.paste().isEmpty())<div class="paste"><pre>${String.join("\n", note.paste())}</pre><button class="quiet" data-copy>Copy</button></div>@endif
      </div>
    @endfor
    @if(!page.review().earlier().isEmpty())
      <div class="card note INFO">
        <p>The job was requeued. These figures leave out its earlier attempts:</p>
        <ul>
          @for(var one : page.review().earlier())
            <li><a href="${frame.base()}${JobLinks.page(one.job())}">${Show.time(one.job().start())}</a>, ${Figures.duration(one.job().runSeconds())}, ${Show.state(one.attempt().state())}</li>
          @endfor
        </ul>
      </div>
    @endif
  </section>
  <section id="notable" data-live>
    @for(var section : sections)
      @if(section.notable())
        <h2>${section.title()}</h2>
        @template.section(section = section)
      @endif
    @endfor
  </section>
  @if(page.plots())
    <section id="plots" data-source="${frame.base()}${JobLinks.api(job, "/series")}" data-period="${page.periodSeconds()}" data-zone="${Show.zone()}">
      @template.zoom(title = "Over time", keys = Plots.keys(job), nodes = job.nodes())
    </section>
  @endif
  <section id="nodes" data-live>
    @if(!page.phases().isEmpty())
      <h2>Phases</h2>
      <div class="card scroll" tabindex="0" role="region" aria-label="Phases">
        <table class="stacked">
          <thead><tr><th>Phase</th><th class="n">From the job's start</th><th class="n">To</th><th class="n">Length</th></tr></thead>
          <tbody>
          @for(var phase : page.phases())
            !{long from = phase.start().getEpochSecond() - job.start(); long to = phase.stop().getEpochSecond() - job.start();}
            <tr>
              <th scope="row" class="name">${phase.name()}</th>
              <td class="n" data-label="From">${Figures.duration(from)}</td>
              <td class="n" data-label="To">${Figures.duration(to)}</td>
              <td class="n" data-label="Length">${Figures.duration(to - from)}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </div>
    @endif
    @if(!page.nodes().isEmpty())
      @template.nodes(page = page)
    @endif
  </section>
  <section id="folded" data-live>
    @for(var section : sections)
      @if(!section.notable())
        <details id="section-${section.name()}">
          <summary><h2>${section.title()}</h2></summary>
          @template.section(section = section)
        </details>
      @endif
    @endfor
  </section>
`)
