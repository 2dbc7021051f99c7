#pragma once

#include <QStringList>

namespace reticle {

/// Puts "z2" before "Z10", in every locale. (QCollator ignores its numeric mode in the C locale.)
void sortNaturally(QStringList& names);

}  // namespace reticle
