@import jobstats.insight.usage.UsageReport
@import jobstats.core.text.Figures
@import jobstats.insight.capacity.Hardware
@import jobstats.insight.diagnosis.Waste
@import jobstats.insight.table.Mark
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param PurgedJobPage page
!{var job = page.job().fact(); var groups = job.groups();}
@template.layout(frame = frame, title = "Job " + job.label(), body = @`
  <div class="heading">
    <h1>${Show.text(job.name())} <span class="none">${job.label()}</span></h1>
    <span class="badge plain">Purged from Slurm</span>
  </div>
  <dl class="facts">
    <div><dt>User</dt><dd>${Show.text(groups.user())}</dd></div>
    <div><dt>Account</dt><dd>${Show.text(groups.account())}</dd></div>
    <div><dt>Cluster</dt><dd>${groups.cluster()}</dd></div>
    <div><dt>Partition</dt><dd>${Show.text(groups.partition())}</dd></div>
    <div><dt>QOS</dt><dd>${Show.text(groups.qos())}</dd></div>
    @if(!groups.gpuModel().isEmpty() && !groups.gpuModel().equals(Hardware.UNTYPED))<div><dt>GPU model</dt><dd>${Show.text(groups.gpuModel())}</dd></div>@endif
    @if(job.waited().isPresent())<div><dt>Waited</dt><dd>${Figures.duration(job.waited().getAsLong())}</dd></div>@endif
    <div><dt>Started</dt><dd>${Show.time(job.start())} ${Show.zone()}</dd></div>
    <div><dt>Ended</dt><dd>${Show.time(job.end())}</dd></div>
  </dl>
  <p class="card note INFO" role="status">${PurgedJobPage.CAVEAT}</p>
  <dl class="tiles">@template.usageTiles(total = page.job().sums(), config = page.config())</dl>
  @if(job.waste() != Waste.NONE)
    <p class="card note WARNING">This job ${job.waste().words}. ${job.waste().remedy}</p>
  @endif
  @if(!page.others().isEmpty())
    <div class="card note INFO">
      <p>These figures leave out the other attempts or sizes with this id:</p>
      <ul>
        @for(var other : page.others())
          <li><a href="${frame.base()}${page.link(other)}">${Show.time(other.start())} to ${Show.time(other.end())}</a></li>
        @endfor
      </ul>
    </div>
  @endif
  <p class="none">${UsageReport.UNMEASURED} ${Mark.PAGE_LEGEND} ${page.job().sums().countedNote().orElse("")}</p>
  @if(page.parts().size() > 1)
    <h2>${page.partsTitle()}</h2>
    <p class="none">The figures above are those of ${job.label()} alone.@if(page.parts().size() > PurgedJobPage.MOST_PARTS) These are the last ${PurgedJobPage.MOST_PARTS} to start; any other opens by its id.@endif</p>
    <div class="card scroll" tabindex="0" role="region" aria-label="${page.partsTitle()}">
      <table class="tight">
        <thead><tr><th>Job</th><th>Started</th><th>Ended</th></tr></thead>
        <tbody>
        @for(var part : page.rows())
          <tr>
            <th scope="row" class="name"><a href="${frame.base()}${page.link(part)}">${part.label()}</a></th>
            <td>${Show.time(part.start())}</td>
            <td>${Show.time(part.end())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
