@import jobstats.core.text.Figures
@import jobstats.energy.gpu.DeviceFigures
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@param Frame frame
@param GpusPage page
@template.layout(frame = frame, title = "GPUs", body = @`
  <div class="heading">
    <h1>GPUs of ${page.cluster()}</h1>
    <span class="actions">
      @for(String other : page.clusters())
        @if(!other.equals(page.cluster()))<a class="button quiet" href="${frame.base()}/gpus?cluster=${other}">${other}</a>@endif
      @endfor
    </span>
  </div>
  @if(page.kinds().isEmpty())
    <p class="card waiting">Slurm lists no GPU on this cluster.</p>
  @else
    <div class="card scroll" tabindex="0" role="region" aria-label="GPUs">
      <table class="stacked">
        <thead>
        <tr>
          <th>Type</th><th>Vendor</th><th class="n">GPUs</th><th class="n">Memory, GB</th><th class="n">Cores</th>
          <th class="n">Tensor cores</th><th class="n">FP32 TFLOPS</th><th class="n">TDP, W</th><th>Nodes</th>
        </tr>
        </thead>
        <tbody>
        @for(var kind : page.kinds())
          <tr>
            <th scope="row" class="name"><b>${kind.type()}</b></th>
            <td data-label="Vendor">${kind.model().map(model -> model.vendor()).orElse("–")}</td>
            <td data-label="GPUs" class="n">${kind.count()}</td>
            <td data-label="Memory, GB" class="n">${DeviceFigures.of(kind, "ram")}</td>
            <td data-label="Cores" class="n">${DeviceFigures.of(kind, "cuda_cores")}</td>
            <td data-label="Tensor cores" class="n">${DeviceFigures.of(kind, "tensor_cores")}</td>
            <td data-label="FP32 TFLOPS" class="n">${DeviceFigures.of(kind, "tflops_fp32")}</td>
            <td data-label="TDP, W" class="n">${DeviceFigures.of(kind, "tdp")}</td>
            <td data-label="Nodes" class="wrap"><details><summary>${kind.nodes().size()}</summary>${String.join(", ", kind.nodes())}</details></td>
          </tr>
        @endfor
        </tbody>
      </table>
    </div>
    <p><b>Total: ${Figures.count(page.gpus(), "GPU")} on ${Figures.count(page.nodes(), "node")}.</b> <span class="none">A MIG slice counts as one, and has its own memory.</span></p>
  @endif
`)
