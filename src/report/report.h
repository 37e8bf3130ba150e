/* All that prints results, for a file that wants several kinds. */
#pragma once

#include "report/json.h"
#include "report/json_report.h"
#include "report/text_report.h"
#include "scenario/gpu_keys.h"
