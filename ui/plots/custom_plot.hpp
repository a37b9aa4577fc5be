// QCustomPlot needs Qt's keyword macros. They are off everywhere else, where `slots` is an ordinary name.
#pragma once

#include <QObject>

#define signals Q_SIGNALS
#define foreach Q_FOREACH
#include <qcustomplot.h>
#undef signals
#undef foreach
