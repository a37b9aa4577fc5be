// How the window names precisions and verdicts, and marks a device that diverges.
#pragma once

#include <QObject>
#include <QPalette>

#include "core/verify/verdicts.hpp"

namespace concord::ui {

inline QString name_of(device::Precision precision) {
    return precision == device::Precision::Single ? QObject::tr("single") : QObject::tr("double");
}

inline QString name_of(verify::Verdict verdict) {
    if (verdict == verify::Verdict::Unchecked) return QObject::tr("unchecked");
    return verdict == verify::Verdict::Agrees ? QObject::tr("agrees") : QObject::tr("diverges");
}

/// A vermilion that reads as text on this palette. Words or a mark always go with it.
inline QColor alarm_colour(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() > 127 ? QColor(0xB3, 0x38, 0x00) : QColor(0xFF, 0x9A, 0x5C);
}

}  // namespace concord::ui
