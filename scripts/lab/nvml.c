// A stand-in for NVIDIA's management library, compiled against NVIDIA's own header so that the
// structures have the real layouts. It serves both jobstats-node and Slurm's own NVML plugin.
// The file that NVML_STAND_IN names, or /etc/nvml-stand-in, has a line for each card, in PCI order,
// and is read again five times a second:
//
//   MINOR LOAD USED_MIB WATTS SLICES KIND [WORD...]
//
// KIND is hopper, old (without GPM, events, ECC or rows, and with the old name for throttling), lost or hung. A WORD is
//   encoder=PERCENT, decoder=PERCENT   the load of the video engines
//   pid=PID, pid=PID@SLICE             a process on the card, or on its slice from 1
//   split                              the first two slices are compute instances of one GPU instance
//   xid=CODE, xid=CODE@SLICE           an XID event, which is raised when the word is added to the line
//   ecc=COUNT, rows=COUNT              uncorrected ECC errors, and the rows that were remapped for them
//
// As the real library holds the devices, this one holds its file open from its start to its shutdown.
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CARDS = 16, MOST_PROCESSES = 8, MOST_EVENTS = 8, SLOTS = 7, FIRST_INSTANCE = 7, MIB = 1 << 20, TOTAL_MIB = 81920 };

typedef struct {
  unsigned minor, load, used, watts, slices, encoder, decoder, split;
  unsigned processes, pids[MOST_PROCESSES], slice_of_pid[MOST_PROCESSES];
  unsigned ecc, rows, events, xids[MOST_EVENTS], slice_of_xid[MOST_EVENTS];
  char kind[16];
} Card;

typedef struct {
  double load, decoder;
} Sample;

struct nvmlEventSet_st {
  unsigned watched[MOST_CARDS], delivered[MOST_CARDS];
};

static Card cards[MOST_CARDS];
static unsigned count;
static double read_at, started_at;
static FILE *held;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static FILE *open_file(void) {
  const char *name = getenv("NVML_STAND_IN");
  return fopen(name ? name : "/etc/nvml-stand-in", "re");
}

static void read_word(Card *card, const char *word) {
  sscanf(word, "encoder=%u", &card->encoder);
  sscanf(word, "decoder=%u", &card->decoder);
  sscanf(word, "ecc=%u", &card->ecc);
  sscanf(word, "rows=%u", &card->rows);
  card->split |= strcmp(word, "split") == 0;
  unsigned next = card->processes;
  if (next < MOST_PROCESSES && sscanf(word, "pid=%u@%u", &card->pids[next], &card->slice_of_pid[next]) > 0)
    card->processes++;
  next = card->events;
  if (next < MOST_EVENTS && sscanf(word, "xid=%u@%u", &card->xids[next], &card->slice_of_xid[next]) > 0) card->events++;
}

static void refresh(void) {
  if (now() - read_at < 0.2) return;
  read_at = now();
  FILE *file = open_file();
  if (!file) return;
  char line[512], *rest;
  for (count = 0; count < MOST_CARDS && fgets(line, sizeof line, file);) {
    Card card = {0};
    if (sscanf(line, "%u %u %u %u %u %15s", &card.minor, &card.load, &card.used, &card.watts, &card.slices, card.kind) < 6)
      continue;
    for (char *word = strtok_r(line, " \n", &rest); word; word = strtok_r(NULL, " \n", &rest)) read_word(&card, word);
    cards[count++] = card;
  }
  fclose(file);
}

// A handle is 16 times the card's index from 1, plus the slice's from 1.
static nvmlDevice_t handle(unsigned index, unsigned slice) { return (nvmlDevice_t)(size_t)(16 * (index + 1) + slice); }
static unsigned index_of(nvmlDevice_t device) { return (size_t)device / 16 - 1; }
static unsigned slice_of(nvmlDevice_t device) { return (size_t)device % 16; }
static Card *card_of(nvmlDevice_t device) { return &cards[index_of(device)]; }
static int is(nvmlDevice_t device, const char *kind) { return strcmp(card_of(device)->kind, kind) == 0; }

static nvmlReturn_t health(nvmlDevice_t device) {
  if (!held) return NVML_ERROR_UNINITIALIZED;
  for (refresh(); is(device, "hung"); refresh()) usleep(100000);
  return is(device, "lost") ? NVML_ERROR_GPU_IS_LOST : NVML_SUCCESS;
}

nvmlReturn_t nvmlInit_v2(void) {
  started_at = now();
  refresh();
  if (count && !held) held = open_file();
  return count ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED;
}

nvmlReturn_t nvmlShutdown(void) {
  if (held) fclose(held);
  held = NULL;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *out) {
  *out = count;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *out) {
  *out = handle(index, 0);
  return health(*out);
}

nvmlReturn_t nvmlDeviceGetMinorNumber(nvmlDevice_t device, unsigned *out) {
  *out = card_of(device)->minor;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *out, unsigned size) {
  snprintf(out, size, "%s-stand-in-%u-%u", slice_of(device) ? "MIG" : "GPU", index_of(device), slice_of(device));
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *out, unsigned size) {
  snprintf(out, size, "NVIDIA H100 80GB HBM3%s", slice_of(device) ? " MIG 1g.10gb" : "");
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned *current, unsigned *pending) {
  *current = *pending = card_of(device)->slices ? NVML_DEVICE_MIG_ENABLE : NVML_DEVICE_MIG_DISABLE;
  return is(device, "old") ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t device, unsigned *out) {
  *out = SLOTS;
  return health(device);
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, unsigned slot, nvmlDevice_t *out) {
  *out = handle(index_of(device), slot + 1);
  return slot < card_of(device)->slices ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t device, unsigned *out) {
  unsigned slot = slice_of(device) - 1;
  *out = FIRST_INSTANCE + slot - (card_of(device)->split && slot > 0);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t device, unsigned *out) {
  *out = card_of(device)->split && slice_of(device) == 2;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *size, nvmlProcessInfo_t *out) {
  nvmlReturn_t result = health(device);
  Card *card = card_of(device);
  if (*size < card->processes) return NVML_ERROR_INSUFFICIENT_SIZE;
  *size = 0;
  for (unsigned i = 0; i < card->processes; i++)
    if (card->slice_of_pid[i] == slice_of(device)) out[(*size)++] = (nvmlProcessInfo_t){.pid = card->pids[i]};
  return result;
}

static nvmlReturn_t video(nvmlDevice_t device, unsigned percent, unsigned *out, unsigned *period) {
  *out = percent;
  *period = 167000;
  return card_of(device)->slices ? NVML_ERROR_NOT_SUPPORTED : health(device);
}

nvmlReturn_t nvmlDeviceGetEncoderUtilization(nvmlDevice_t device, unsigned *out, unsigned *period) {
  return video(device, card_of(device)->encoder, out, period);
}

nvmlReturn_t nvmlDeviceGetDecoderUtilization(nvmlDevice_t device, unsigned *out, unsigned *period) {
  return video(device, card_of(device)->decoder, out, period);
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *out) {
  nvmlReturn_t result = health(device);
  *out = (nvmlUtilization_t){.gpu = card_of(device)->load, .memory = 1};
  return card_of(device)->slices ? NVML_ERROR_NOT_SUPPORTED : result;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *out) {
  out->total = (unsigned long long)MIB * TOTAL_MIB / (slice_of(device) ? 8 : 1);
  out->used = (unsigned long long)MIB * card_of(device)->used;
  out->free = out->total - out->used;
  return health(device);
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *out) {
  *out = 61;
  return sensor == NVML_TEMPERATURE_GPU ? health(device) : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *out) {
  *out = 1000 * card_of(device)->watts;
  return health(device);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *out) {
  *out = 5000000000000ULL + 1000 * card_of(device)->watts * (now() - started_at);
  return health(device);
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *out) {
  *out = type == NVML_CLOCK_MEM ? 2619 : 1980;
  return health(device);
}

// A card at 700 W is held back by its power limit.
nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long *out) {
  *out = card_of(device)->watts >= 700 ? nvmlClocksEventReasonSwPowerCap : nvmlClocksEventReasonNone;
  return health(device);
}

nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t device, unsigned long long *out) {
  return is(device, "old") ? NVML_ERROR_FUNCTION_NOT_FOUND : nvmlDeviceGetCurrentClocksThrottleReasons(device, out);
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter,
                                         unsigned long long *out) {
  // The card had 1000 of each kind before the driver was loaded.
  *out = (type == NVML_MEMORY_ERROR_TYPE_UNCORRECTED ? card_of(device)->ecc : 0) + (counter == NVML_AGGREGATE_ECC ? 1000 : 0);
  return is(device, "old") ? NVML_ERROR_NOT_SUPPORTED : health(device);
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned *correctable, unsigned *uncorrectable, unsigned *pending,
                                       unsigned *failed) {
  *correctable = *failed = 0;
  *uncorrectable = card_of(device)->rows;
  *pending = card_of(device)->rows > 0;
  return is(device, "old") ? NVML_ERROR_FUNCTION_NOT_FOUND : card_of(device)->slices ? NVML_ERROR_NOT_SUPPORTED : health(device);
}

nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t *out) {
  *out = calloc(1, sizeof **out);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlEventSetFree(nvmlEventSet_t set) {
  free(set);
  return NVML_SUCCESS;
}

// Earlier events are not recorded, and a slice's own handle has none.
nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t device, unsigned long long types, nvmlEventSet_t set) {
  if (is(device, "old") || slice_of(device) || types != nvmlEventTypeXidCriticalError) return NVML_ERROR_NOT_SUPPORTED;
  set->watched[index_of(device)] = 1;
  set->delivered[index_of(device)] = card_of(device)->events;
  return health(device);
}

nvmlReturn_t nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t *out, unsigned milliseconds) {
  refresh();
  for (unsigned index = 0; index < count; index++) {
    if (!set->watched[index] || set->delivered[index] >= cards[index].events) continue;
    unsigned event = set->delivered[index]++, slice = cards[index].slice_of_xid[event];
    *out = (nvmlEventData_t){handle(index, 0), nvmlEventTypeXidCriticalError, cards[index].xids[event], 0xFFFFFFFF, 0xFFFFFFFF};
    if (slice) {
      nvmlDeviceGetGpuInstanceId(handle(index, slice), &out->gpuInstanceId);
      nvmlDeviceGetComputeInstanceId(handle(index, slice), &out->computeInstanceId);
    }
    return NVML_SUCCESS;
  }
  usleep(1000 * milliseconds);
  return NVML_ERROR_TIMEOUT;
}

nvmlReturn_t nvmlGpmQueryDeviceSupport(nvmlDevice_t device, nvmlGpmSupport_t *out) {
  out->isSupportedDevice = !is(device, "old");
  return out->version == NVML_GPM_SUPPORT_VERSION ? NVML_SUCCESS : NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
}

nvmlReturn_t nvmlGpmSampleAlloc(nvmlGpmSample_t *out) {
  *out = calloc(1, sizeof(Sample));
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpmSampleFree(nvmlGpmSample_t sample) {
  free(sample);
  return NVML_SUCCESS;
}

// Each further GPU instance has half the load of the one before it.
nvmlReturn_t nvmlGpmMigSampleGet(nvmlDevice_t device, unsigned instance, nvmlGpmSample_t sample) {
  double share = 1.0 / (1 << (instance - FIRST_INSTANCE));
  *(Sample *)sample = (Sample){card_of(device)->load * share, card_of(device)->decoder * share};
  return health(device);
}

nvmlReturn_t nvmlGpmSampleGet(nvmlDevice_t device, nvmlGpmSample_t sample) {
  return nvmlGpmMigSampleGet(device, FIRST_INSTANCE, sample);
}

// The SMs have half the load, and the tensor cores a quarter.
nvmlReturn_t nvmlGpmMetricsGet(nvmlGpmMetricsGet_t *request) {
  if (request->version != NVML_GPM_METRICS_GET_VERSION) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  for (unsigned i = 0; i < request->numMetrics; i++) {
    nvmlGpmMetric_t *metric = &request->metrics[i];
    int divisor = metric->metricId == NVML_GPM_METRIC_GRAPHICS_UTIL     ? 1
                  : metric->metricId == NVML_GPM_METRIC_SM_UTIL         ? 2
                  : metric->metricId == NVML_GPM_METRIC_ANY_TENSOR_UTIL ? 4
                                                                        : 0;
    int decodes = metric->metricId == NVML_GPM_METRIC_NVDEC_0_UTIL;
    Sample *sample = (Sample *)request->sample2;
    metric->nvmlReturn = divisor || decodes ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
    metric->value = divisor ? sample->load / divisor : decodes ? sample->decoder : -1;
  }
  return NVML_SUCCESS;
}

// The rest is for Slurm's plugin alone.

const char *nvmlErrorString(nvmlReturn_t result) { return result ? "a fault of the stand-in" : "success"; }

nvmlReturn_t nvmlSystemGetDriverVersion(char *out, unsigned size) {
  snprintf(out, size, "570.0");
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char *out, unsigned size) {
  snprintf(out, size, "12.570.0");
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *out) {
  *out = (nvmlPciInfo_t){.bus = 16 + index_of(device)};
  snprintf(out->busId, sizeof out->busId, "00000000:%02X:00.0", out->bus);
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCpuAffinity(nvmlDevice_t device, unsigned words, unsigned long *out) {
  memset(out, 0, words * sizeof *out);
  for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) out[cpu / 64] |= 1UL << cpu % 64;
  return health(device);
}

nvmlReturn_t nvmlDeviceGetAttributes_v2(nvmlDevice_t device, nvmlDeviceAttributes_t *out) {
  *out = (nvmlDeviceAttributes_t){.gpuInstanceSliceCount = 1, .computeInstanceSliceCount = 1, .memorySizeMB = TOTAL_MIB / 8};
  return health(device);
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t device, unsigned link, nvmlEnableState_t *out) {
  *out = NVML_FEATURE_DISABLED;
  return link ? NVML_ERROR_INVALID_ARGUMENT : health(device);
}

// The plugin must find these, and does without their answers.
#define UNSUPPORTED(name)                                       \
  nvmlReturn_t unsupported_##name(void) __asm__("nvmlDevice" #name); \
  nvmlReturn_t unsupported_##name(void) { return NVML_ERROR_NOT_SUPPORTED; }
UNSUPPORTED(GetApplicationsClock)
UNSUPPORTED(GetGraphicsRunningProcesses_v3)
UNSUPPORTED(GetNvLinkRemotePciInfo_v2)
UNSUPPORTED(GetProcessUtilization)
UNSUPPORTED(GetSupportedGraphicsClocks)
UNSUPPORTED(GetSupportedMemoryClocks)
UNSUPPORTED(ResetApplicationsClocks)
UNSUPPORTED(SetApplicationsClocks)
