@import jobstats.web.http.Frame
@import jobstats.web.job.WaitingJob
@import jobstats.web.page.Show
@param Frame frame
@param WaitingJob page
!{boolean pending = page.state().equals("PENDING");}
@template.layout(frame = frame, title = "Job " + page.id(), refresh = pending ? 10L : 2L, body = @`
  <section id="waiting" data-live>
    <div class="heading">
      <h1>${Show.text(page.name())} <span class="none">${page.id().text()}</span></h1>
      <span class="badge plain">${pending ? "Pending" : "Starting"}</span>
    </div>
    <p class="card waiting" role="status">
      @if(pending && !page.reason().equals("None"))Slurm's reason for the wait is ${Show.text(page.reason())}. @endif
      This page shows the job's figures once it runs.
    </p>
  </section>
`)
