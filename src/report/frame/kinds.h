/* Each kind of model has one function that tells its story. */
#ifndef RT_REPORT_FRAME_KINDS_H
#define RT_REPORT_FRAME_KINDS_H

#include "report/frame/report.h"

retino_status rt_report_layout(rt_report *report);
retino_status rt_report_embedding(rt_report *report);
retino_status rt_report_map(rt_report *report);

#endif
