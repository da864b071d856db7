// A stand-in for NVIDIA's management library, compiled against NVIDIA's own header so that the
// structures have the real layouts. The file that NVML_STAND_IN names, or /etc/nvml-stand-in, has a
// line for each card, and is read again five times a second:
//
//   MINOR LOAD USED_MIB WATTS SLICES KIND
//
// KIND is hopper, old (without GPM, and with the old name for throttling), lost or hung.
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CARDS = 16, SLOTS = 7, MIB = 1 << 20, TOTAL_MIB = 81920 };

typedef struct {
  unsigned minor, load, used, watts, slices;
  char kind[16];
} Card;

static Card cards[MOST_CARDS];
static unsigned count;
static double read_at, started_at;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static void refresh(void) {
  if (now() - read_at < 0.2) return;
  read_at = now();
  const char *name = getenv("NVML_STAND_IN");
  FILE *file = fopen(name ? name : "/etc/nvml-stand-in", "r");
  if (!file) return;
  Card card;
  for (count = 0; count < MOST_CARDS && fscanf(file, "%u %u %u %u %u %15s", &card.minor, &card.load, &card.used,
                                               &card.watts, &card.slices, card.kind) == 6;)
    cards[count++] = card;
  fclose(file);
}

// A handle is 16 times the card's index from 1, plus the slice's from 1.
static nvmlDevice_t handle(unsigned index, unsigned slice) { return (nvmlDevice_t)(size_t)(16 * (index + 1) + slice); }
static unsigned index_of(nvmlDevice_t device) { return (size_t)device / 16 - 1; }
static unsigned slice_of(nvmlDevice_t device) { return (size_t)device % 16; }
static Card *card_of(nvmlDevice_t device) { return &cards[index_of(device)]; }
static int is(nvmlDevice_t device, const char *kind) { return strcmp(card_of(device)->kind, kind) == 0; }

static nvmlReturn_t health(nvmlDevice_t device) {
  for (refresh(); is(device, "hung"); refresh()) usleep(100000);
  return is(device, "lost") ? NVML_ERROR_GPU_IS_LOST : NVML_SUCCESS;
}

nvmlReturn_t nvmlInit_v2(void) {
  started_at = now();
  refresh();
  return count ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED;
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
  *out = 6 + slice_of(device);
  return NVML_SUCCESS;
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

nvmlReturn_t nvmlGpmQueryDeviceSupport(nvmlDevice_t device, nvmlGpmSupport_t *out) {
  out->isSupportedDevice = !is(device, "old");
  return out->version == NVML_GPM_SUPPORT_VERSION ? NVML_SUCCESS : NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
}

// A sample holds a load. Each further slice has half the load of the one before it.
nvmlReturn_t nvmlGpmSampleAlloc(nvmlGpmSample_t *out) {
  *out = calloc(1, sizeof(double));
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpmSampleGet(nvmlDevice_t device, nvmlGpmSample_t sample) {
  *(double *)sample = card_of(device)->load;
  return health(device);
}

nvmlReturn_t nvmlGpmMigSampleGet(nvmlDevice_t device, unsigned instance, nvmlGpmSample_t sample) {
  *(double *)sample = card_of(device)->load / (double)(1 << (instance - 7));
  return health(device);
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
    metric->nvmlReturn = divisor ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
    metric->value = divisor ? *(double *)request->sample2 / divisor : -1;
  }
  return NVML_SUCCESS;
}
