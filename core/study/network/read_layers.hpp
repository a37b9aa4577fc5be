// The [layers] and [connections] of a network study.
#pragma once

#include "core/study/document/field.hpp"
#include "core/study/network/network_study.hpp"

namespace concord::study {

/// Adds them to the study's description, and their files to its list. Those are relative to `folder`.
void read_layers(const Field& root, const DataFiles& data, NetworkStudy& study);

}  // namespace concord::study
